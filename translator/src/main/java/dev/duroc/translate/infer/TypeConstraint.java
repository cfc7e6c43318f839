package dev.duroc.translate.infer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.type.SqlTypeName;

/** The evidence about the type of a set of expressions that must all have the same type. */
final class TypeConstraint {
  /** Evidence for a type. Where kinds do not conflict, the first in declaration order decides. */
  enum Evidence {
    TIMESTAMP("TIMESTAMP"),
    DATE("DATE"),
    BOOLEAN("BOOLEAN"),
    TEXT("VARCHAR"),
    INTEGER("INTEGER"),
    FRACTION("DOUBLE"),
    /** A number that may be an integer or a fraction. */
    NUMBER("DOUBLE");

    private final String type;

    Evidence(String type) {
      this.type = type;
    }

    /** Whether both are evidence for a date, both for a number, or both for the same other type. */
    boolean agreesWith(Evidence other) {
      return this == other
          || (compareTo(DATE) <= 0 && other.compareTo(DATE) <= 0)
          || (compareTo(INTEGER) >= 0 && other.compareTo(INTEGER) >= 0);
    }
  }

  /**
   * A date is also compared with strings and added to numbers, so its own evidence counts for more.
   */
  private static final int DATE_WEIGHT = 4;

  private TypeConstraint parent = this;
  private boolean convertedToString;
  private boolean extreme;
  private boolean label;
  private final List<TypeConstraint> operands = new ArrayList<>();

  /** The values that a sum or a multiple is made of. */
  private final List<TypeConstraint> terms = new ArrayList<>();

  /** The values that this one is added to or subtracted from. */
  private final List<TypeConstraint> addends = new ArrayList<>();

  private final Multiset<Evidence> evidence = EnumMultiset.create(Evidence.class);
  private final Set<Evidence> nameEvidence = EnumSet.noneOf(Evidence.class);

  static TypeConstraint of(Evidence... evidence) {
    TypeConstraint constraint = new TypeConstraint();
    constraint.evidence.addAll(List.of(evidence));
    return constraint;
  }

  /** The constraint of a value that is computed from others. */
  static TypeConstraint computed(Evidence kind, List<TypeConstraint> operands) {
    TypeConstraint constraint = of(kind);
    constraint.operands.addAll(operands);
    return constraint;
  }

  /** The constraint of a sum or a difference, whose terms are taken to count the same things. */
  static TypeConstraint sum(TypeConstraint first, TypeConstraint second) {
    TypeConstraint sum =
        computed(Evidence.NUMBER, List.of(first.add(Evidence.NUMBER), second.add(Evidence.NUMBER)));
    sum.terms.addAll(first.terms());
    sum.terms.addAll(second.terms());
    first.terms().forEach(term -> term.root().addends.addAll(second.terms()));
    second.terms().forEach(term -> term.root().addends.addAll(first.terms()));
    return sum;
  }

  /** The constraint of a value times a whole constant. */
  static TypeConstraint multiple(TypeConstraint value) {
    TypeConstraint multiple = computed(Evidence.NUMBER, List.of(value.add(Evidence.NUMBER)));
    multiple.terms.addAll(value.terms());
    return multiple;
  }

  static TypeConstraint forColumn(String name) {
    TypeConstraint constraint = new TypeConstraint();
    constraint.nameEvidence.addAll(ColumnNameHints.evidence(name));
    constraint.label = ColumnNameHints.isLabel(name);
    return constraint;
  }

  static TypeConstraint forType(SqlTypeName type) {
    return switch (type) {
      case TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> of(Evidence.TIMESTAMP);
      case DATE -> of(Evidence.DATE);
      case BOOLEAN -> of(Evidence.BOOLEAN);
      case CHAR, VARCHAR -> of(Evidence.TEXT);
      default -> SqlTypeName.NUMERIC_TYPES.contains(type) ? of(Evidence.NUMBER) : of();
    };
  }

  /**
   * The constraint of a text such as 20240131, which is a date or a code as its column's name
   * suggests.
   */
  static TypeConstraint forDateOrCode() {
    TypeConstraint constraint = of();
    constraint.label = true;
    return constraint;
  }

  static TypeConstraint forText(String text) {
    return of(
        text.matches("\\d{4}-\\d\\d?-\\d\\d?|\\d\\d?-[A-Za-z]{3}-\\d+")
            ? Evidence.DATE
            : text.matches("\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:.*")
                ? Evidence.TIMESTAMP
                : Evidence.TEXT);
  }

  @CanIgnoreReturnValue
  TypeConstraint add(Evidence kind) {
    root().evidence.add(kind);
    return this;
  }

  @CanIgnoreReturnValue
  TypeConstraint merge(TypeConstraint other) {
    TypeConstraint mine = root();
    TypeConstraint theirs = other.root();
    if (mine == theirs) {
      return this;
    }
    mine.evidence.addAll(theirs.evidence);
    mine.nameEvidence.addAll(theirs.nameEvidence);
    mine.convertedToString |= theirs.convertedToString;
    mine.extreme |= theirs.extreme;
    mine.label |= theirs.label;
    mine.operands.addAll(theirs.operands);
    mine.addends.addAll(theirs.addends);
    theirs.parent = mine;
    return this;
  }

  /** Records that the values are converted to strings. Pig and SQL format doubles differently. */
  void markConvertedToString() {
    root().convertedToString = true;
    root().operands.stream()
        .filter(operand -> !operand.root().convertedToString)
        .forEach(TypeConstraint::markConvertedToString);
  }

  /**
   * Records that the values are ranked, as by MIN or MAX, which suggests numbers if nothing else is
   * known.
   */
  void markExtreme() {
    root().extreme = true;
  }

  /** Records that the values are flags or codes, which are integers if they are numbers. */
  void markCode() {
    root().label = true;
  }

  boolean isText() {
    return root().evidence.contains(Evidence.TEXT);
  }

  boolean isLikelyText() {
    return isText() || (root().evidence.isEmpty() && root().nameEvidence.contains(Evidence.TEXT));
  }

  boolean isDate() {
    return mostLikely() == Evidence.DATE || mostLikely() == Evidence.TIMESTAMP;
  }

  String type() {
    String type = mostLikely().type;
    return root().convertedToString && type.equals(Evidence.FRACTION.type)
        ? "DECIMAL(18, 2)"
        : type;
  }

  /**
   * The most likely type. A number defaults to double, since Pig would truncate a fraction to fit
   * an int.
   */
  private Evidence mostLikely() {
    Set<Evidence> named = root().nameEvidence;
    Multiset<Evidence> seen = root().evidence;
    // A query with a mistake must not decide against the others, or against the column's name.
    Comparator<Evidence> support =
        Comparator.comparing((Evidence each) -> named.stream().anyMatch(each::agreesWith))
            .thenComparingLong(
                each ->
                    seen.elementSet().stream().filter(each::agreesWith).mapToLong(seen::count).sum()
                        * (each.agreesWith(Evidence.DATE) ? DATE_WEIGHT : 1));
    Evidence kind =
        seen.elementSet().stream()
            .reduce((best, next) -> support.compare(next, best) > 0 ? next : best)
            .orElse(
                requireNonNull(
                    Iterables.getFirst(
                        named, root().extreme && !root().label ? Evidence.NUMBER : Evidence.TEXT)));
    if (kind == Evidence.NUMBER
        && (named.contains(Evidence.INTEGER) || root().label || isAddedToIntegers())
        && !named.contains(Evidence.FRACTION)) {
      return Evidence.INTEGER;
    }
    return kind == Evidence.DATE && named.contains(Evidence.TIMESTAMP) ? Evidence.TIMESTAMP : kind;
  }

  private boolean isAddedToIntegers() {
    List<TypeConstraint> others = root().addends.stream().map(TypeConstraint::root).toList();
    return others.stream().anyMatch(other -> other.nameEvidence.contains(Evidence.INTEGER))
        && others.stream()
            .noneMatch(
                other ->
                    other.nameEvidence.contains(Evidence.FRACTION)
                        || other.evidence.contains(Evidence.FRACTION));
  }

  private List<TypeConstraint> terms() {
    return terms.isEmpty() ? List.of(this) : terms;
  }

  private TypeConstraint root() {
    TypeConstraint root = this;
    while (root.parent != root) {
      root = root.parent;
    }
    return root;
  }
}
