package dev.duroc.udf.convert;

import dev.duroc.value.Bag;
import dev.duroc.value.Bytes;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.pig.data.DataByteArray;
import org.apache.pig.data.TupleFactory;
import org.jspecify.annotations.Nullable;

/** Converts Duroc's values to those of Pig's API, which the receiver is free to modify. */
public final class ToPigConverter {
  private static final TupleFactory TUPLES = TupleFactory.getInstance();

  private ToPigConverter() {}

  public static @Nullable Object value(@Nullable Object value) {
    if (value instanceof Bytes bytes) {
      return new DataByteArray(bytes.array().clone());
    } else if (value instanceof Tuple tuple) {
      return tuple(tuple);
    } else if (value instanceof Bag bag) {
      return new DataBagAdapter(bag);
    } else if (value instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> converted = new HashMap<>();
      map.forEach((key, entry) -> converted.put(key, value(entry)));
      return converted;
    }
    return value;
  }

  public static org.apache.pig.data.Tuple tuple(Tuple tuple) {
    List<@Nullable Object> fields = new ArrayList<>(tuple.size());
    for (int i = 0; i < tuple.size(); i++) {
      fields.add(value(tuple.get(i)));
    }
    return TUPLES.newTupleNoCopy(fields);
  }
}
