package dev.duroc.algebra;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * An operator whose meaning is a public static Java method. Calcite's rules know nothing of it, so
 * they cannot simplify that meaning away; the engine compiles every routine in the same way.
 *
 * <p>The method's parameters are filled in order: first the {@link #bound} constants, then the
 * call's operands, held as {@link PhysicalType} says. A trailing varargs parameter takes the
 * remaining operands. A constant that is a {@link Plugin} is passed as the task's instance of it.
 * Three parameter types are special:
 *
 * <ul>
 *   <li>{@link FunctionContext}, anywhere, is supplied by the engine and takes no operand;
 *   <li>{@link Pattern} takes a text operand, which is compiled only when it changes;
 *   <li>{@link TupleFunction} takes a {@link Lambda}.
 * </ul>
 *
 * <p>If any operand is null the result is null and the method is not called, unless the routine
 * {@link #acceptingNulls accepts nulls}. A method that returns an object may return null. It
 * reports a user's mistake by throwing a {@link DurocException}, which gets the routine's {@link
 * #span}.
 */
public final class JavaMethodOperator extends SqlFunction {
  private final Method method;
  private final ImmutableList<Serializable> bound;
  private final boolean acceptsNulls;
  private final boolean deterministic;
  private final Span span;

  private JavaMethodOperator(
      String name,
      Method method,
      ImmutableList<Serializable> bound,
      boolean acceptsNulls,
      boolean deterministic,
      Span span) {
    super(name, SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
    this.method = method;
    this.bound = bound;
    this.acceptsNulls = acceptsNulls;
    this.deterministic = deterministic;
    this.span = span;
  }

  /** The routine that plans show as {@code name} and that runs {@code method}. */
  public static JavaMethodOperator of(String name, Method method) {
    checkArgument(
        Modifier.isStatic(method.getModifiers())
            && Modifier.isPublic(method.getModifiers())
            && Modifier.isPublic(method.getDeclaringClass().getModifiers()),
        "generated code cannot call %s",
        method);
    return new JavaMethodOperator(name, method, ImmutableList.of(), false, true, Span.NOWHERE);
  }

  /** The routine that runs the only public method of {@code owner} called {@code methodName}. */
  public static JavaMethodOperator of(String name, Class<?> owner, String methodName) {
    List<Method> methods =
        Arrays.stream(owner.getMethods()).filter(m -> m.getName().equals(methodName)).toList();
    checkArgument(methods.size() == 1, "%s needs one method called %s", owner, methodName);
    return of(name, methods.get(0));
  }

  /** Passes {@code constants}, which must have value equality, as the first arguments. */
  public JavaMethodOperator binding(Serializable... constants) {
    return new JavaMethodOperator(
        getName(), method, ImmutableList.copyOf(constants), acceptsNulls, deterministic, span);
  }

  /** Calls the method even when operands are null. Its parameters must not be primitive. */
  public JavaMethodOperator acceptingNulls() {
    return new JavaMethodOperator(getName(), method, bound, true, deterministic, span);
  }

  /** Marks a method that may answer differently each time, so that no call is copied or shared. */
  public JavaMethodOperator nondeterministic() {
    return new JavaMethodOperator(getName(), method, bound, acceptsNulls, false, span);
  }

  /** Says where the user wrote the call, for errors at run time. */
  public JavaMethodOperator at(Span where) {
    return new JavaMethodOperator(getName(), method, bound, acceptsNulls, deterministic, where);
  }

  public RexNode call(RexBuilder builder, RelDataType result, List<? extends RexNode> operands) {
    return builder.makeCall(result, this, ImmutableList.<RexNode>copyOf(operands));
  }

  /** Whether {@code node} calls this routine's method, whatever constants it binds. */
  public boolean isCalledBy(RexNode node) {
    return node instanceof RexCall call
        && call.getOperator() instanceof JavaMethodOperator routine
        && routine.method.equals(method);
  }

  /** Whether {@code node} calls a {@link Plugin}, which stands for one place in a script. */
  public static boolean callsPlugin(RexNode node) {
    return node instanceof RexCall call
        && call.getOperator() instanceof JavaMethodOperator method
        && method.bound.stream().anyMatch(Plugin.class::isInstance);
  }

  public Method method() {
    return method;
  }

  public ImmutableList<Serializable> bound() {
    return bound;
  }

  public boolean acceptsNulls() {
    return acceptsNulls;
  }

  public Span span() {
    return span;
  }

  @Override
  public boolean isDeterministic() {
    return deterministic;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JavaMethodOperator routine
        && method.equals(routine.method)
        && bound.equals(routine.bound)
        && acceptsNulls == routine.acceptsNulls;
  }

  @Override
  public int hashCode() {
    return Objects.hash(method, bound);
  }
}
