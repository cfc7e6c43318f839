package dev.duroc.udf.function;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Primitives;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.DataType;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.PigContext;
import org.apache.pig.impl.logicalLayer.schema.Schema;
import org.apache.pig.impl.logicalLayer.schema.Schema.FieldSchema;
import org.jspecify.annotations.Nullable;

/** {@code INVOKE(value)method(...)} and {@code INVOKE&some.Class.method(...)}, as an EvalFunc. */
public final class InvokeFunction extends EvalFunc<Object> {
  private final String owner;
  private final String name;
  private @Nullable Method method;

  /**
   * Calls a static method if the name is qualified by a class, and otherwise a method of the first
   * argument.
   */
  public InvokeFunction(String qualifiedName) {
    int dot = qualifiedName.lastIndexOf('.');
    owner = qualifiedName.substring(0, Math.max(dot, 0));
    name = qualifiedName.substring(dot + 1);
  }

  @Override
  public Schema outputSchema(@Nullable Schema input) {
    return new Schema(
        new FieldSchema(null, DataType.findType(Primitives.wrap(method().getReturnType()))));
  }

  @Override
  public @Nullable Object exec(Tuple input) throws IOException {
    List<?> values = input.getAll();
    if (values.contains(null)) {
      return null;
    }
    try {
      return owner.isEmpty()
          ? method().invoke(values.get(0), values.subList(1, values.size()).toArray())
          : method().invoke(null, values.toArray());
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }

  private Method method() {
    if (method == null) {
      method = find();
    }
    return method;
  }

  private Method find() {
    List<Class<?>> types = new ArrayList<>();
    if (getInputSchema() != null) {
      getInputSchema().getFields().forEach(field -> types.add(DataType.findTypeClass(field.type)));
    }
    Class<?> type = owner.isEmpty() && !types.isEmpty() ? types.remove(0) : ownerClass();
    Method found =
        MethodUtils.getMatchingAccessibleMethod(type, name, types.toArray(Class<?>[]::new));
    if (found == null
        || found.isVarArgs()
        || (!owner.isEmpty() && !Modifier.isStatic(found.getModifiers()))) {
      String parameters = types.stream().map(Class::getSimpleName).collect(joining(", ", "(", ")"));
      throw Diagnostic.error(
              ErrorCode.UNKNOWN_FUNCTION,
              type.getSimpleName()
                  + " has no "
                  + (owner.isEmpty() ? "" : "static ")
                  + "method `"
                  + name
                  + parameters
                  + "`")
          .fix("check its name, and cast the arguments to the types that it takes")
          .toException();
    }
    return found;
  }

  private Class<?> ownerClass() {
    try {
      return PigContext.resolveClassName(owner);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
