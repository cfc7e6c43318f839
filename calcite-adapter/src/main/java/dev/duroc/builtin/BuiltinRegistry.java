package dev.duroc.builtin;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multimaps;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.builtin.template.SqlTemplate;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.help.FunctionCategory;
import dev.duroc.help.FunctionDoc;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Looks up Pig's builtin functions by name, and resolves their overloads. */
public final class BuiltinRegistry {
  private static final String PACKAGE = "org.apache.pig.builtin.";

  /**
   * Matches type-specific names such as {@code IntSum}. Pig has a class for each argument type of a
   * function, and scripts sometimes name those.
   */
  private static final Pattern TYPE_SPECIFIC_NAME =
      Pattern.compile(
          "(?:Int|Long|Float|Double|BigInteger|BigDecimal|DateTime|String|Bag|Map|Tuple)(Sum|Avg|Min|Max|Abs|Round|Size|Concat)");

  private static final ImmutableListMultimap<FunctionCategory, Builtin> BY_CATEGORY =
      ImmutableListMultimap.<FunctionCategory, Builtin>builder()
          .putAll(FunctionCategory.TEXT, PigStringFunctions.BUILTINS)
          .putAll(FunctionCategory.PATTERNS, PigRegexFunctions.BUILTINS)
          .putAll(FunctionCategory.NUMBERS, PigMathFunctions.BUILTINS)
          .putAll(FunctionCategory.DATES, PigDateFunctions.BUILTINS)
          .putAll(FunctionCategory.DATES, PigDatePartFunctions.BUILTINS)
          .putAll(FunctionCategory.BAGS, BagFunctions.BUILTINS)
          .putAll(FunctionCategory.MAPS, MapFunctions.BUILTINS)
          .putAll(FunctionCategory.AGGREGATES, StatisticsFunctions.BUILTINS)
          .build();

  private static final ImmutableListMultimap<String, Builtin> BY_NAME =
      Multimaps.index(BY_CATEGORY.values(), Builtin::name);

  /**
   * The functions that build a tuple from a schema computed during binding, and so have no
   * signature.
   */
  private static final List<FunctionDoc> BIND_TIME_FUNCTIONS =
      List.of(
          FunctionDoc.help(
              "TOTUPLE(value, ...)",
              "A tuple of the values.",
              "TOTUPLE('Acorn', 112)",
              "(Acorn,112)"),
          FunctionDoc.help(
              "PluckTuple(field, ...)",
              "Keeps the fields with the prefix that `DEFINE f PluckTuple('pigs::')` names.",
              "FLATTEN(f(*))",
              FunctionDoc.VARIES));

  private BuiltinRegistry() {}

  /** Returns the registered name of the function that a script calls {@code written}. */
  public static String canonical(String written) {
    String name = written.startsWith(PACKAGE) ? written.substring(PACKAGE.length()) : written;
    Matcher typed = TYPE_SPECIFIC_NAME.matcher(name);
    return typed.matches() ? typed.group(1).toUpperCase(Locale.ROOT) : name;
  }

  /** Whether there is a builtin with this canonical name. */
  public static boolean has(String name) {
    return BY_NAME.containsKey(name)
        || BagAggregate.named(name).isPresent()
        || BIND_TIME_FUNCTIONS.stream().anyMatch(doc -> doc.name().equals(name));
  }

  public static List<String> names() {
    return help().values().stream().map(FunctionDoc::name).toList();
  }

  /** Returns the help for every builtin, by category. */
  public static Multimap<FunctionCategory, FunctionDoc> help() {
    ImmutableListMultimap.Builder<FunctionCategory, FunctionDoc> help =
        ImmutableListMultimap.builder();
    for (BagAggregate bagAggregate : BagAggregate.values()) {
      help.put(FunctionCategory.AGGREGATES, bagAggregate.doc());
    }
    BY_CATEGORY.forEach(
        (category, builtin) -> {
          if (builtin.doc() != null) {
            help.put(category, builtin.doc());
          }
        });
    return help.putAll(FunctionCategory.BAGS, BIND_TIME_FUNCTIONS).build();
  }

  static Collection<Builtin> all() {
    return BY_NAME.values();
  }

  /** Returns the signatures of a function, or an empty list if there is no such function. */
  public static List<Builtin> signatures(String name) {
    return BY_NAME.get(name);
  }

  /** Returns the SQL template declared by the builtin that an operator implements. */
  public static SqlTemplate sqlTemplateOf(JavaMethodOperator method) {
    return signatures(method.getName()).stream()
        .filter(builtin -> builtin.implementation().get().method().equals(method.method()))
        .map(Builtin::sqlTemplate)
        .findFirst()
        .orElse(SqlTemplate.NONE);
  }

  /** Returns the signature with the lowest casting cost. The first declared wins a tie. */
  public static Optional<Builtin> resolveOverload(String name, List<TypeKind> arguments) {
    return signatures(name).stream()
        .filter(
            builtin ->
                builtin.takes(arguments.size()) && cost(builtin, arguments) < Integer.MAX_VALUE)
        .min(Comparator.comparingLong(builtin -> cost(builtin, arguments)));
  }

  /** Whether an argument of one kind can be implicitly cast to a parameter of another. */
  public static boolean isCoercible(TypeKind given, TypeKind wanted) {
    return cost(given, wanted) < Integer.MAX_VALUE;
  }

  private static long cost(Builtin builtin, List<TypeKind> arguments) {
    long total = 0;
    for (int i = 0; i < arguments.size(); i++) {
      total += cost(arguments.get(i), builtin.parameter(i).kind());
    }
    return total;
  }

  /**
   * The cost of an implicit cast. A bytearray converts to any type and a number widens; nothing
   * else is cast implicitly.
   */
  private static int cost(TypeKind given, @Nullable TypeKind wanted) {
    if (given == wanted) {
      return 0;
    } else if (wanted == null) {
      return 1;
    } else if (given == TypeKind.BYTEARRAY) {
      return 2;
    }
    boolean widens = given.isNumber() && wanted.isNumber() && given.compareTo(wanted) < 0;
    return widens ? 1 + EnumSet.range(given, wanted).size() : Integer.MAX_VALUE;
  }
}
