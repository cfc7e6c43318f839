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
 * One signature of a builtin function: what it takes, what it returns and what it runs.
 *
 * @param repeats whether the last parameter may be given any number of times more
 * @param result the result's name and type, given the arguments after their casts
 * @param options how many arguments a DEFINE may give it, which its method takes first as a list
 * @param form its SQL, unless it has none or that depends on a pattern or a format
 * @param doc what people are told of the function, which one of its signatures has
 */
public record Builtin(
    String name,
    ImmutableList<Parameter> parameters,
    boolean repeats,
    Function<List<Field>, Field> result,
    int options,
    Supplier<JavaMethodOperator> meaning,
    SqlTemplate form,
    @Nullable FunctionDoc doc) {
  /** The same builtin, which SQL says like this. */
  Builtin inSql(SqlTemplate sql) {
    return new Builtin(name, parameters, repeats, result, options, meaning, sql, doc);
  }

  Builtin inSql(String template) {
    return inSql(SqlTemplate.of(template));
  }

  Builtin example(String expression, String gives) {
    FunctionDoc shown = requireNonNull(doc).withExample(expression, gives);
    return new Builtin(name, parameters, repeats, result, options, meaning, form, shown);
  }

  /** A parameter of one kind, or with no kind one that takes any value as it is. */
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
    return repeats ? argumentCount >= parameters.size() : argumentCount == parameters.size();
  }

  /** The routine to call, given the arguments of the DEFINE that named the function. */
  public JavaMethodOperator routine(ImmutableList<String> defined) {
    return options == 0 ? meaning.get() : meaning.get().binding(defined);
  }

  /** The signature as messages show it: {@code SUBSTRING(chararray, int, int)}. */
  @Override
  public String toString() {
    return parameters.stream()
        .map(Parameter::toString)
        .collect(joining(", ", name + "(", repeats ? ", ...)" : ")"));
  }

  /** Starts the first signature of a function, with the words of its {@link FunctionDoc}. */
  static Builder function(String call, String meaning) {
    FunctionDoc doc = FunctionDoc.help(call, meaning, "", FunctionDoc.VARIES);
    return new Builder(doc.name(), doc);
  }

  /** Starts a further signature. */
  static Builder overload(String name) {
    return new Builder(name, null);
  }

  /** Declares a builtin. Unless it says otherwise, the result is null if any argument is. */
  static final class Builder {
    private final String name;
    private final @Nullable FunctionDoc doc;
    private final ImmutableList.Builder<Parameter> parameters = ImmutableList.builder();
    private boolean repeats;
    private boolean acceptsNulls;
    private boolean random;
    private int options;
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

    Builder andMore() {
      repeats = true;
      return this;
    }

    Builder definedWith(int count) {
      options = count;
      return this;
    }

    Builder acceptingNulls() {
      acceptsNulls = true;
      return this;
    }

    Builder nondeterministic() {
      random = true;
      return this;
    }

    Builder returns(PigType type) {
      return returns(arguments -> Field.unnamed(type));
    }

    Builder returns(Function<List<Field>, Field> rule) {
      result = rule;
      return this;
    }

    /** Names the method. It is not looked up until a script calls the function. */
    Builtin runs(Class<?> owner, String method) {
      return new Builtin(
          name,
          parameters.build(),
          repeats,
          requireNonNull(result),
          options,
          () -> link(JavaMethodOperator.of(name, owner, method)),
          SqlTemplate.NONE,
          doc);
    }

    private JavaMethodOperator link(JavaMethodOperator plain) {
      JavaMethodOperator method = acceptsNulls ? plain.acceptingNulls() : plain;
      return random ? method.nondeterministic() : method;
    }
  }
}
