package dev.duroc.codegen;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.linq4j.tree.BlockStatement;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.linq4j.tree.Types;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of generated statements. Nothing jumps out of a block, so any run of its statements
 * can move to a method of its own. A block remembers the values worked out in it and in the blocks
 * around it, so that none is worked out twice.
 */
public final class CodeBlock {
  /** Source is never shorter than its bytecode, so this keeps methods under HotSpot's limit. */
  private static final int MAX_METHOD_CHARACTERS = 6000;

  /** The two ways out of an {@code if}. */
  public record Branches(CodeBlock then, CodeBlock otherwise) {}

  private final ClassBuilder code;
  private final @Nullable CodeBlock parent;
  private final List<Supplier<String>> statements = new ArrayList<>();
  private final Map<Object, GeneratedValue> known = new HashMap<>();

  CodeBlock(ClassBuilder code, @Nullable CodeBlock parent) {
    this.code = code;
    this.parent = parent;
  }

  public ClassBuilder code() {
    return code;
  }

  /** The value known by {@code key}, which {@code generate} is asked for if there is none yet. */
  public GeneratedValue remember(Object key, Supplier<GeneratedValue> generate) {
    for (CodeBlock scope = this; scope != null; scope = scope.parent) {
      GeneratedValue value = scope.known.get(key);
      if (value != null) {
        return value;
      }
    }
    GeneratedValue value = generate.get();
    known.put(key, value);
    return value;
  }

  /** A value that is worked out the first time that a task gets here, and then kept. */
  GeneratedValue once(Function<CodeBlock, GeneratedValue> generate) {
    Expression done = code.newVariable(boolean.class);
    CodeBlock first = when(BooleanExpressions.not(done));
    GeneratedValue value = generate.apply(first);
    first.assign(done, BooleanExpressions.TRUE);
    return value;
  }

  public void run(Expression expression) {
    statements.add(() -> expression + ";\n");
  }

  public void call(Expression target, String method, Expression... arguments) {
    Method found =
        Types.lookupMethod(
            (Class<?>) target.getType(),
            method,
            Arrays.stream(arguments)
                .map(argument -> (Class<?>) argument.getType())
                .toArray(Class<?>[]::new));
    run(Expressions.call(target, found, arguments));
  }

  public void call(Subroutine subroutine) {
    statements.add(() -> subroutine.name() + "();\n");
  }

  public void assign(Expression variable, Expression value) {
    run(Expressions.assign(variable, value));
  }

  /** Puts {@code value} in a new variable. */
  public ParameterExpression keep(Expression value) {
    ParameterExpression variable = code.newVariable((Class<?>) value.getType());
    assign(variable, value);
    return variable;
  }

  /** Adds statements that came from Calcite, and whose local variables tie them together. */
  void addWhole(BlockStatement whole) {
    statements.add(() -> code.addMethod(whole.toString()));
  }

  /** A block that runs only if {@code condition} holds. */
  public CodeBlock when(Expression condition) {
    return condition.equals(BooleanExpressions.TRUE) ? this : nest("if (" + condition + ")", "");
  }

  public Branches branch(Expression condition) {
    Branches branches = new Branches(new CodeBlock(code, this), new CodeBlock(code, this));
    statements.add(
        () ->
            "if (%s) {\n%s} else {\n%s}\n"
                .formatted(condition, branches.then().render(), branches.otherwise().render()));
    return branches;
  }

  /** A block that runs for as long as {@code condition} holds. */
  public CodeBlock loop(Expression condition) {
    return nest("while (" + condition + ")", "");
  }

  /**
   * A block whose {@link DurocException}s, if they have no position, are placed at {@code span}.
   */
  public CodeBlock placingErrorsAt(Span span) {
    if (span.equals(Span.NOWHERE)) {
      return this;
    }
    return catching(
        DurocException.class,
        e -> Expressions.call(ClassBuilder.TASK, "placed", e, code.constant(Span.class, span)));
  }

  /** A block in which an exception of some {@code type} is replaced by another. */
  CodeBlock catching(Class<?> type, UnaryOperator<Expression> replacement) {
    Expression thrown = replacement.apply(Expressions.parameter(type, "e"));
    return nest("try", " catch (%s e) { throw %s; }".formatted(type.getName(), thrown));
  }

  private CodeBlock nest(String head, String tail) {
    CodeBlock body = new CodeBlock(code, this);
    statements.add(() -> head + " {\n" + body.render() + "}" + tail + "\n");
    return body;
  }

  String render() {
    List<String> pieces = new ArrayList<>();
    for (Supplier<String> statement : statements) {
      pieces.add(statement.get());
    }
    while (pieces.stream().mapToInt(String::length).sum() > MAX_METHOD_CHARACTERS / 2) {
      pieces = moveToMethods(pieces);
    }
    return String.join("", pieces);
  }

  private List<String> moveToMethods(List<String> pieces) {
    List<String> calls = new ArrayList<>();
    StringBuilder method = new StringBuilder();
    for (String piece : pieces) {
      if (!method.isEmpty() && method.length() + piece.length() > MAX_METHOD_CHARACTERS) {
        calls.add(code.addMethod(method.toString()));
        method.setLength(0);
      }
      method.append(piece);
    }
    calls.add(code.addMethod(method.toString()));
    return calls;
  }
}
