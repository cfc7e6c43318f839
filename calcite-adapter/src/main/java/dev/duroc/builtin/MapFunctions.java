package dev.duroc.builtin;

import static dev.duroc.builtin.Builtin.function;
import static dev.duroc.builtin.Builtin.overload;
import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.MAP;

import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.value.Bag;
import dev.duroc.value.PigValueFormatter;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The builtins that create and unpack maps. Maps are HashMaps, so they print in the same order as
 * in Pig.
 */
public final class MapFunctions {
  private static final Class<?> HERE = MapFunctions.class;

  /** {@code (map, key)}: Pig's {@code #}. */
  public static final JavaMethodOperator LOOKUP = JavaMethodOperator.of("LOOKUP", HERE, "lookup");

  /** {@code (map)}: a bag of {@code (key, value)} tuples, as FLATTEN produces from a map. */
  public static final JavaMethodOperator ENTRIES =
      JavaMethodOperator.of("ENTRIES", HERE, "entries");

  static final List<Builtin> BUILTINS =
      List.of(
          function("TOMAP(key, value, ...)", "A map of the keys and values.")
              .returns(MAP)
              .runs(HERE, "ofPairs")
              .example("TOMAP('pen', 3)", "[pen#3]"),
          overload("TOMAP").takes(PigType.BAG).returns(MapFunctions::mapOfBag).runs(HERE, "ofBag"),
          overload("TOMAP")
              .takesAnything()
              .takesAnything()
              .variadic()
              .acceptingNulls()
              .returns(MapFunctions::mapOfPairs)
              .runs(HERE, "ofPairs"),
          function("KEYSET(map)", "A bag of the keys.")
              .takes(MAP)
              .returns(bagOf(CHARARRAY))
              .runs(HERE, "keys")
              .example("KEYSET(['pen'#3])", "{(pen)}"),
          function("VALUELIST(map)", "A bag of the values.")
              .takes(MAP)
              .returns(MapFunctions::bagOfValues)
              .runs(HERE, "values")
              .example("VALUELIST(['a'#3, 'b'#3])", "{(3),(3)}"),
          function("VALUESET(map)", "A bag of the distinct values.")
              .takes(MAP)
              .returns(MapFunctions::bagOfValues)
              .runs(HERE, "distinctValues")
              .example("VALUESET(['a'#3, 'b'#3])", "{(3)}"),
          function("INVERSEMAP(map)", "A map from each value to a bag of its keys.")
              .takes(MAP)
              .returns(MAP)
              .runs(HERE, "inverse")
              .example("INVERSEMAP(['pen'#3])", "[3#{(pen)}]"));

  private MapFunctions() {}

  private static PigType bagOf(PigType value) {
    return PigType.bag(Schema.of(Field.unnamed(value)));
  }

  private static Field bagOfValues(List<Field> arguments) {
    return Field.unnamed(bagOf(arguments.get(0).type().element()));
  }

  private static Field mapOfBag(List<Field> arguments) {
    Schema pair = arguments.get(0).type().fields();
    return mapOfPairs(pair == null ? List.of() : pair.fields());
  }

  /**
   * The map's values are typed only if all are of one kind, and Pig discards their inner schema.
   */
  private static Field mapOfPairs(List<Field> arguments) {
    Set<TypeKind> kinds = EnumSet.noneOf(TypeKind.class);
    for (int i = 1; i < arguments.size(); i += 2) {
      kinds.add(arguments.get(i).type().kind());
    }
    boolean typed = kinds.size() == 1 && !kinds.contains(TypeKind.BYTEARRAY);
    return Field.unnamed(typed ? PigType.map(PigType.of(kinds.iterator().next())) : MAP);
  }

  public static @Nullable Object lookup(Map<?, ?> map, String key) {
    return map.get(key);
  }

  public static Bag entries(Map<?, ?> map) {
    List<Tuple> entries = new ArrayList<>(map.size());
    map.forEach((key, value) -> entries.add(Tuple.of(key, value)));
    return Bag.of(entries);
  }

  public static Map<?, ?> ofPairs(@Nullable Object... keysAndValues) {
    if (keysAndValues.length % 2 != 0) {
      throw BuiltinErrors.badValue(
          "TOMAP has a key with no value", "give it keys and values in pairs");
    }
    Map<@Nullable String, @Nullable Object> map = new HashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.put(key(keysAndValues[i]), keysAndValues[i + 1]);
    }
    return map;
  }

  public static Map<?, ?> ofBag(Bag pairs) {
    Map<@Nullable String, @Nullable Object> map = new HashMap<>();
    for (Tuple pair : pairs) {
      if (pair.size() != 2) {
        throw BuiltinErrors.badValue(
            "TOMAP needs tuples of a key and a value, and got " + BuiltinErrors.show(pair),
            "choose two fields: `TOMAP(rows.(key, value))`");
      }
      map.put(key(pair.get(0)), pair.get(1));
    }
    return map;
  }

  private static @Nullable String key(@Nullable Object key) {
    return key == null ? null : PigCasts.toChararray(key);
  }

  public static Bag keys(Map<?, ?> map) {
    return BagFunctions.ofEach(map.keySet());
  }

  public static Bag values(Map<?, ?> map) {
    return BagFunctions.ofEach(map.values());
  }

  public static Bag distinctValues(Map<?, ?> map) {
    return BagFunctions.ofEach(new LinkedHashSet<>(map.values()));
  }

  public static Map<?, ?> inverse(Map<?, ?> map) {
    Map<String, List<Object>> keys = new HashMap<>(map.size());
    map.forEach(
        (key, value) ->
            keys.computeIfAbsent(PigValueFormatter.of(value), text -> new ArrayList<>()).add(key));
    Map<String, Bag> inverse = new HashMap<>(map.size());
    keys.forEach((value, holders) -> inverse.put(value, BagFunctions.ofEach(holders)));
    return inverse;
  }
}
