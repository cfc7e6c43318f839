package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableMap;
import dev.duroc.latin.syntax.Lexicon;
import dev.duroc.sql.function.Casts;
import dev.duroc.sqltext.TypeNames;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.commons.lang3.StringUtils;

/** Hands out names that Pig accepts and that differ from each other. */
final class Names {
  private static final int LONGEST = 40;

  private static final ImmutableMap<String, String> OPERATOR_WORDS =
      ImmutableMap.of("+", "plus", "-", "minus", "*", "times", "/", "per", "||", "and");

  private final Set<String> taken = new HashSet<>();

  String field(String wish) {
    String name = sanitized(wish);
    return unique(Lexicon.isFieldName(name) ? name : name + "_value");
  }

  String alias(String wish) {
    String name = sanitized(wish).toLowerCase(Locale.ROOT);
    return unique(Lexicon.isAlias(name) ? name : plural(name));
  }

  /** Lets a name be handed out again. */
  void release(String name) {
    taken.remove(name);
  }

  /** The name in the letters that Pig allows. It may still be a keyword. */
  static String sanitized(String name) {
    String plain = StringUtils.stripAccents(name).replaceAll("[^A-Za-z0-9_]+", "_");
    plain = StringUtils.strip(StringUtils.left(plain, LONGEST), "_");
    return plain.isEmpty() ? "unnamed" : Character.isLetter(plain.charAt(0)) ? plain : "n" + plain;
  }

  static String plural(String noun) {
    if (noun.matches("(?i).*[^aeiou]y")) {
      return noun.substring(0, noun.length() - 1) + "ies";
    }
    return noun.matches("(?i).*(s|x|ch|sh|ed)")
        ? noun + (Lexicon.isAlias(noun) && noun.endsWith("s") ? "" : "_rows")
        : noun + "s";
  }

  /** A name for an expression that the user gave none, such as {@code price_times_stock}. */
  static String describe(RexNode expression, Relation input) {
    List<String> columns =
        RelOptUtil.InputFinder.bits(expression).asList().stream()
            .map(i -> input.column(i).name())
            .toList();
    if (columns.isEmpty() || !(expression instanceof RexCall call)) {
      return columns.isEmpty() ? "constant" : columns.get(0);
    }
    String operator = call.getOperator().getName();
    if (OPERATOR_WORDS.containsKey(operator)) {
      List<String> operands =
          call.getOperands().stream()
              .filter(o -> !RexUtil.isConstant(o))
              .map(o -> firstColumn(o, input))
              .distinct()
              .toList();
      return operands.size() == 2
          ? operands.get(0) + "_" + OPERATOR_WORDS.get(operator) + "_" + operands.get(1)
          : "adjusted_" + columns.get(0);
    } else if (call.operandCount() > 1
        && Casts.constant(call.getOperands().get(0)) instanceof String unit
        && operator.matches("EXTRACT|DATE_.*")) {
      return columns.get(0) + "_" + unit;
    }
    return switch (call.getKind()) {
      case CAST -> columns.get(0) + "_" + TypeNames.of(call.getType());
      case CASE -> columns.get(0) + "_class";
      default ->
          SqlTypeUtil.isBoolean(call.getType())
              ? columns.get(0) + "_test"
              : operator.toLowerCase(Locale.ROOT) + "_" + columns.get(0);
    };
  }

  private static String firstColumn(RexNode expression, Relation input) {
    ImmutableBitSet columns = RelOptUtil.InputFinder.bits(expression);
    return columns.isEmpty() ? "value" : input.column(columns.nth(0)).name();
  }

  private String unique(String name) {
    String candidate = name;
    for (int number = 2; !taken.add(candidate); number++) {
      candidate = name + "_" + number;
    }
    return candidate;
  }
}
