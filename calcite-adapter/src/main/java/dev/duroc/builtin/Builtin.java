package dev.duroc.builtin;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.builtin.template.SqlTemplate;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.help.FunctionDoc;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One signature of a builtin function: its parameters, its result type and its implementation.
 *
 * @param variadic whether the last parameter may be repeated
 * @param result derives the result's name and type from the arguments after their casts
 * @param maxDefineArguments the maximum number of arguments that a DEFINE may pass, which the
 *     method receives first, as a list
 * @param sqlTemplate the SQL translation, unless there is none or it depends on a pattern or a
 *     format
 * @param doc the function's help, which only one of its signatures has
 */
public record Builtin(
    String name,
    ImmutableList<Parameter> parameters,
    boolean variadic,
    Function<List<Field>, Field> result,
    int maxDefineArguments,
    Supplier<JavaMethodOperator> implementation,
    SqlTemplate sqlTemplate,
    @Nullable FunctionDoc doc) {
  /** Returns a copy with this SQL translation. */
  Builtin inSql(SqlTemplate sql) {
    return new Builtin(
        name, parameters, variadic, result, maxDefineArguments, implementation, sql, doc);
  }

  Builtin inSql(String template) {
    return inSql(SqlTemplate.of(template));
  }

  Builtin example(String expression, String expected) {
    FunctionDoc shown = requireNonNull(doc).withExample(expression, expected);
    return new Builtin(
        name, parameters, variadic, result, maxDefineArguments, implementation, sqlTemplate, shown);
  }

  /** A parameter of one kind. If the kind is null, it accepts any value without a cast. */
  public record Parameter(@Nullable TypeKind kind) {
    @Override
    public String toString() {
      return kind == null ? "any" : kind.toString();
    }
  }

  /** The parameter that the argument at {@code position} fills. */
  public Parameter parameter(int position) {
    return parameters.get(Math.min(position, parameters.size() - 1));
  }

  public boolean takes(int argumentCount) {
    return variadic ? argumentCount >= parameters.size() : argumentCount == parameters.size();
  }

  /** Returns the operator to call, given the arguments of the DEFINE that named the function. */
  public JavaMethodOperator operator(ImmutableList<String> defineArguments) {
    return maxDefineArguments == 0
        ? implementation.get()
        : implementation.get().binding(defineArguments);
  }

  /** The signature as messages show it: {@code SUBSTRING(chararray, int, int)}. */
  @Override
  public String toString() {
    return parameters.stream()
        .map(Parameter::toString)
        .collect(joining(", ", name + "(", variadic ? ", ...)" : ")"));
  }

  /** Starts the first signature of a function, with the text of its {@link FunctionDoc}. */
  static Builder function(String call, String description) {
    FunctionDoc doc = FunctionDoc.help(call, description, "", FunctionDoc.VARIES);
    return new Builder(doc.name(), doc);
  }

  /** Starts an additional signature of a function. */
  static Builder overload(String name) {
    return new Builder(name, null);
  }

  /** Builds a builtin's signature. By default, the result is null if any argument is null. */
  static final class Builder {
    private final String name;
    private final @Nullable FunctionDoc doc;
    private final ImmutableList.Builder<Parameter> parameters = ImmutableList.builder();
    private boolean variadic;
    private boolean acceptsNulls;
    private boolean nondeterministic;
    private int maxDefineArguments;
    private @Nullable Function<List<Field>, Field> result;

    private Builder(String name, @Nullable FunctionDoc doc) {
      this.name = name;
      this.doc = doc;
    }

    Builder takes(PigType... types) {
      for (PigType type : types) {
        parameters.add(new Parameter(type.kind()));
      }
      return this;
    }

    Builder takesAnything() {
      parameters.add(new Parameter(null));
      return this;
    }

    Builder variadic() {
      variadic = true;
      return this;
    }

    Builder takesDefineArguments(int count) {
      maxDefineArguments = count;
      return this;
    }

    Builder acceptingNulls() {
      acceptsNulls = true;
      return this;
    }

    Builder nondeterministic() {
      nondeterministic = true;
      return this;
    }

    Builder returns(PigType type) {
      return returns(arguments -> Field.unnamed(type));
    }

    Builder returns(Function<List<Field>, Field> rule) {
      result = rule;
      return this;
    }

    /** Names the implementing method, which is not looked up until a script calls the function. */
    Builtin runs(Class<?> owner, String method) {
      return new Builtin(
          name,
          parameters.build(),
          variadic,
          requireNonNull(result),
          maxDefineArguments,
          () -> link(JavaMethodOperator.of(name, owner, method)),
          SqlTemplate.NONE,
          doc);
    }

    private JavaMethodOperator link(JavaMethodOperator plain) {
      JavaMethodOperator method = acceptsNulls ? plain.acceptingNulls() : plain;
      return nondeterministic ? method.nondeterministic() : method;
    }
  }
}
