package dev.duroc.translate.infer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.sql.type.SqlTypeName;

/** What is known of the type of some expressions, which all have the same one. */
final class TypeConstraint {
  /** A reason to think of a type. The first that there is decides. */
  enum Clue {
    TIMESTAMP("TIMESTAMP"),
    DATE("DATE"),
    BOOLEAN("BOOLEAN"),
    TEXT("VARCHAR"),
    WHOLE("INTEGER"),
    FRACTION("DOUBLE"),
    /** A number of either kind. */
    NUMBER("DOUBLE");

    private final String type;

    Clue(String type) {
      this.type = type;
    }
  }

  private static final ImmutableMap<Clue, Pattern> USUAL_NAMES =
      ImmutableMap.of(
          Clue.TIMESTAMP, Pattern.compile(".*(timestamp|datetime|_at)"),
          Clue.DATE, Pattern.compile(".*date|date_.*|.*ed_on|dob|birthday|born|hired"),
          Clue.BOOLEAN, Pattern.compile("(is|has)_.*"),
          Clue.WHOLE,
              Pattern.compile(
                  "(.*_)?(id|no|num|age|year|month|count|qty|quantity|stock|credits|rank|votes)|.{1,8}(id|no|key)(?<!paid|void|valid)|num_.*"),
          Clue.FRACTION,
              Pattern.compile(
                  ".*(price|cost|amount|salary|sal|wage|pay|total|rate|rating|score|gpa|balance|budget|revenue|sales|profit|weight|height|discount|tax|bonus|population|area)"));

  private TypeConstraint same = this;
  private boolean printed;
  private final Set<Clue> clues = EnumSet.noneOf(Clue.class);
  private final Set<Clue> byName = EnumSet.noneOf(Clue.class);

  static TypeConstraint of(Clue... clues) {
    TypeConstraint typeConstraint = new TypeConstraint();
    typeConstraint.clues.addAll(List.of(clues));
    return typeConstraint;
  }

  static TypeConstraint forColumn(String name) {
    TypeConstraint typeConstraint = new TypeConstraint();
    USUAL_NAMES.forEach(
        (clue, names) -> {
          if (names.matcher(name.toLowerCase(Locale.ROOT)).matches()) {
            typeConstraint.byName.add(clue);
          }
        });
    return typeConstraint;
  }

  static TypeConstraint forType(SqlTypeName type) {
    return switch (type) {
      case TIMESTAMP -> of(Clue.TIMESTAMP);
      case DATE -> of(Clue.DATE);
      case BOOLEAN -> of(Clue.BOOLEAN);
      case CHAR, VARCHAR -> of(Clue.TEXT);
      default -> SqlTypeName.NUMERIC_TYPES.contains(type) ? of(Clue.NUMBER) : of();
    };
  }

  static TypeConstraint forText(String text) {
    return of(
        text.matches("\\d{4}-\\d\\d-\\d\\d")
            ? Clue.DATE
            : text.matches("\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:.*") ? Clue.TIMESTAMP : Clue.TEXT);
  }

  @CanIgnoreReturnValue
  TypeConstraint add(Clue clue) {
    root().clues.add(clue);
    return this;
  }

  @CanIgnoreReturnValue
  TypeConstraint merge(TypeConstraint other) {
    TypeConstraint mine = root();
    TypeConstraint theirs = other.root();
    mine.clues.addAll(theirs.clues);
    mine.byName.addAll(theirs.byName);
    mine.printed |= theirs.printed;
    theirs.same = mine;
    return this;
  }

  /** Records that the values are made into text, which Pig and SQL do alike for no double. */
  void print() {
    root().printed = true;
  }

  boolean isText() {
    return root().clues.contains(Clue.TEXT);
  }

  boolean isDate() {
    return likeliest() == Clue.DATE || likeliest() == Clue.TIMESTAMP;
  }

  String type() {
    String type = likeliest().type;
    return root().printed && type.equals(Clue.FRACTION.type) ? "DECIMAL(18, 2)" : type;
  }

  /**
   * A number is a double unless there is a reason, since Pig would cut a fraction to fit an int.
   */
  private Clue likeliest() {
    Set<Clue> named = root().byName;
    Clue clue =
        requireNonNull(Iterables.getFirst(root().clues, Iterables.getFirst(named, Clue.TEXT)));
    if (clue == Clue.NUMBER && named.contains(Clue.WHOLE) && !named.contains(Clue.FRACTION)) {
      return Clue.WHOLE;
    }
    return clue == Clue.DATE && named.contains(Clue.TIMESTAMP) ? Clue.TIMESTAMP : clue;
  }

  private TypeConstraint root() {
    TypeConstraint root = this;
    while (root.same != root) {
      root = root.same;
    }
    return root;
  }
}
