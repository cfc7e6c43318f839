package dev.duroc.udf.load;

import dev.duroc.algebra.ContainerOperators;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.builtin.PigCasts;
import dev.duroc.builtin.PigFieldParser;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.latin.extension.UserLoader;
import dev.duroc.udf.context.CallSite;
import dev.duroc.udf.context.TaskPlugins;
import dev.duroc.udf.convert.FromPigConverter;
import dev.duroc.udf.convert.SchemaConverter;
import dev.duroc.udf.spec.UdfErrors;
import dev.duroc.udf.spec.UdfSpec;
import dev.duroc.value.Bag;
import dev.duroc.value.Bytes;
import dev.duroc.value.Tuple;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.pig.LoadCaster;
import org.apache.pig.ResourceSchema.ResourceFieldSchema;
import org.apache.pig.builtin.Utf8StorageConverter;
import org.jspecify.annotations.Nullable;

/**
 * Casts values that came from a loader with that loader's LoadCaster, which alone can interpret its
 * bytes.
 */
public final class LoadCasterAdapter implements CallSite.Instance {
  private final UdfSpec loader;
  private final @Nullable LoadCaster caster;
  private final FunctionContext context;

  private record CasterCallSite(UdfSpec spec) implements CallSite {
    @Override
    public Instance open(TaskPlugins task) throws IOException {
      return new LoadCasterAdapter(
          spec,
          LoadFuncResolver.instantiate(task.backEnd().front(), spec).getLoadCaster(),
          task.task());
    }
  }

  LoadCasterAdapter(UdfSpec loader, @Nullable LoadCaster caster, FunctionContext context) {
    this.loader = loader;
    this.caster = isText(caster) ? null : caster;
    this.context = context;
  }

  /** Whether Duroc's own casts are equivalent to this caster's. */
  private static boolean isText(@Nullable LoadCaster caster) {
    return caster == null || caster.getClass() == Utf8StorageConverter.class;
  }

  static UserLoader.@Nullable Caster of(UdfSpec loader, @Nullable LoadCaster caster) {
    JavaMethodOperator cast =
        JavaMethodOperator.of("CAST_AS_LOADED", LoadCasterAdapter.class, "cast");
    return caster == null || isText(caster)
        ? null
        : new UserLoader.Caster(
            caster.getClass().getName(), type -> cast.binding(new CasterCallSite(loader), type));
  }

  public static @Nullable Object cast(LoadCasterAdapter caster, PigType type, Object value) {
    return caster.to(type, value);
  }

  @Nullable Object to(PigType type, @Nullable Object value) {
    if (caster == null && value instanceof Bytes bytes && !type.is(TypeKind.BYTEARRAY)) {
      return new PigFieldParser(type).parse(bytes.array(), 0, bytes.length(), context);
    }
    return PigCasts.convert(type, context, caster == null ? value : decode(caster, type, value));
  }

  /** Uses the caster to decode each bytearray in the value that has a target type. */
  private @Nullable Object decode(LoadCaster caster, PigType type, @Nullable Object value) {
    Schema fields = type.fields();
    if (value instanceof Bytes bytes && !type.is(TypeKind.BYTEARRAY)) {
      try {
        return new FromPigConverter(context).any(read(caster, type, bytes.array()));
      } catch (IOException | RuntimeException | LinkageError e) {
        throw UdfErrors.of(loader, e, bytes);
      }
    } else if (value instanceof Tuple tuple && fields != null) {
      return new Tuple(
          IntStream.range(0, tuple.size())
              .mapToObj(
                  i ->
                      i < fields.size() ? decode(caster, fields.get(i).type(), tuple.get(i)) : null)
              .toArray());
    } else if (value instanceof Bag bag && fields != null) {
      return ContainerOperators.map(context, bag, tuple -> decode(caster, type.element(), tuple));
    } else if (value instanceof Map<?, ?> map && type.is(TypeKind.MAP)) {
      Map<Object, @Nullable Object> decoded = new HashMap<>();
      map.forEach((key, entry) -> decoded.put(key, decode(caster, type.element(), entry)));
      return decoded;
    }
    return value;
  }

  private static @Nullable Object read(LoadCaster caster, PigType type, byte[] bytes)
      throws IOException {
    return switch (type.kind()) {
      case BOOLEAN -> caster.bytesToBoolean(bytes);
      case INT -> caster.bytesToInteger(bytes);
      case LONG -> caster.bytesToLong(bytes);
      case FLOAT -> caster.bytesToFloat(bytes);
      case DOUBLE -> caster.bytesToDouble(bytes);
      case BIGINTEGER -> caster.bytesToBigInteger(bytes);
      case BIGDECIMAL -> caster.bytesToBigDecimal(bytes);
      case DATETIME -> caster.bytesToDateTime(bytes);
      case CHARARRAY -> caster.bytesToCharArray(bytes);
      case BYTEARRAY -> bytes;
      case TUPLE -> caster.bytesToTuple(bytes, describe(type));
      case BAG -> caster.bytesToBag(bytes, describe(type));
      case MAP -> caster.bytesToMap(bytes, describe(type));
    };
  }

  private static ResourceFieldSchema describe(PigType type) {
    return new ResourceFieldSchema(SchemaConverter.toPig(Field.unnamed(type)));
  }
}
