package dev.duroc.builtin;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multimaps;
import dev.duroc.algebra.Routine;
import dev.duroc.builtin.form.SqlForm;
import dev.duroc.builtin.type.Kind;
import dev.duroc.help.Help;
import dev.duroc.help.Topic;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds Pig's builtin functions by name, and chooses among their signatures. */
public final class Builtins {
  private static final String PACKAGE = "org.apache.pig.builtin.";

  /** Pig has a class for each type that a function takes, and scripts sometimes name those. */
  private static final Pattern FOR_ONE_TYPE =
      Pattern.compile(
          "(?:Int|Long|Float|Double|BigInteger|BigDecimal|DateTime|String|Bag|Map|Tuple)(Sum|Avg|Min|Max|Abs|Round|Size|Concat)");

  private static final ImmutableListMultimap<Topic, Builtin> BY_TOPIC =
      ImmutableListMultimap.<Topic, Builtin>builder()
          .putAll(Topic.TEXT, StringFunctions.BUILTINS)
          .putAll(Topic.PATTERNS, PatternFunctions.BUILTINS)
          .putAll(Topic.NUMBERS, MathFunctions.BUILTINS)
          .putAll(Topic.DATES, DateFunctions.BUILTINS)
          .putAll(Topic.DATES, DateParts.BUILTINS)
          .putAll(Topic.BAGS, BagFunctions.BUILTINS)
          .putAll(Topic.MAPS, MapFunctions.BUILTINS)
          .putAll(Topic.AGGREGATES, Statistics.BUILTINS)
          .build();

  private static final ImmutableListMultimap<String, Builtin> BY_NAME =
      Multimaps.index(BY_TOPIC.values(), Builtin::name);

  /** The functions that shape a tuple as the script is bound, and so have no signature. */
  private static final List<Help> SHAPERS =
      List.of(
          Help.help(
              "TOTUPLE(value, ...)",
              "A tuple of the values.",
              "TOTUPLE('Acorn', 112)",
              "(Acorn,112)"),
          Help.help(
              "PluckTuple(field, ...)",
              "Keeps the fields with the prefix that `DEFINE f PluckTuple('pigs::')` names.",
              "FLATTEN(f(*))",
              Help.VARIES));

  private Builtins() {}

  /** The name under which the tables know the function that a script calls {@code written}. */
  public static String canonical(String written) {
    String name = written.startsWith(PACKAGE) ? written.substring(PACKAGE.length()) : written;
    Matcher typed = FOR_ONE_TYPE.matcher(name);
    return typed.matches() ? typed.group(1).toUpperCase(Locale.ROOT) : name;
  }

  /** Whether there is a builtin with this canonical name. */
  public static boolean has(String name) {
    return BY_NAME.containsKey(name)
        || Aggregation.named(name).isPresent()
        || SHAPERS.stream().anyMatch(shaper -> shaper.name().equals(name));
  }

  public static List<String> names() {
    return help().values().stream().map(Help::name).toList();
  }

  /** The help on every builtin. */
  public static Multimap<Topic, Help> help() {
    ImmutableListMultimap.Builder<Topic, Help> help = ImmutableListMultimap.builder();
    for (Aggregation aggregation : Aggregation.values()) {
      help.put(Topic.AGGREGATES, aggregation.help());
    }
    BY_TOPIC.forEach(
        (topic, builtin) -> {
          if (builtin.help() != null) {
            help.put(topic, builtin.help());
          }
        });
    return help.putAll(Topic.BAGS, SHAPERS).build();
  }

  static Collection<Builtin> all() {
    return BY_NAME.values();
  }

  /** The signatures of a function, and none if there is no such function. */
  public static List<Builtin> signatures(String name) {
    return BY_NAME.get(name);
  }

  /** The SQL that the builtin behind a routine declares. */
  public static SqlForm formOf(Routine routine) {
    return signatures(routine.getName()).stream()
        .filter(builtin -> builtin.meaning().get().method().equals(routine.method()))
        .map(Builtin::form)
        .findFirst()
        .orElse(SqlForm.NONE);
  }

  /** The signature that needs the least casting, and of equals the one that is declared first. */
  public static Optional<Builtin> choose(String name, List<Kind> arguments) {
    return signatures(name).stream()
        .filter(
            builtin ->
                builtin.takes(arguments.size()) && cost(builtin, arguments) < Integer.MAX_VALUE)
        .min(Comparator.comparingLong(builtin -> cost(builtin, arguments)));
  }

  /** Whether an argument of one kind may fill a parameter of another. */
  public static boolean converts(Kind given, Kind wanted) {
    return cost(given, wanted) < Integer.MAX_VALUE;
  }

  private static long cost(Builtin builtin, List<Kind> arguments) {
    long total = 0;
    for (int i = 0; i < arguments.size(); i++) {
      total += cost(arguments.get(i), builtin.parameter(i).kind());
    }
    return total;
  }

  /** A bytearray becomes anything and a number widens. Nothing else is cast without being asked. */
  private static int cost(Kind given, @Nullable Kind wanted) {
    if (given == wanted) {
      return 0;
    } else if (wanted == null) {
      return 1;
    } else if (given == Kind.BYTEARRAY) {
      return 2;
    }
    boolean widens = given.isNumber() && wanted.isNumber() && given.compareTo(wanted) < 0;
    return widens ? 1 + EnumSet.range(given, wanted).size() : Integer.MAX_VALUE;
  }
}
