package dev.duroc.latin.syntax;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Span;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a script: Pig Latin, a command or SQL. Its span excludes the closing semicolon.
 */
public sealed interface Statement {
  Span span();

  <R> R accept(Visitor<R> visitor);

  /**
   * {@code alias IF condition}, or with no condition {@code alias OTHERWISE [ALL]}.
   *
   * @param all whether OTHERWISE keeps the rows for which a condition is null
   */
  record Branch(Name alias, @Nullable Expression condition, boolean all) {}

  /** SHIP, CACHE, INPUT, OUTPUT or STDERR, with the files that it names. */
  record CommandOption(Name keyword, ImmutableList<Channel> channels) {}

  /** A file of a streaming command, or its standard input or output if {@code path} is null. */
  record Channel(@Nullable StringLiteral path, @Nullable FunctionSpec using) {}

  /** {@code alias = operator} or {@code alias = other}. If no alias is written, it is {@code @}. */
  record Assign(Span span, Name alias, OperatorInput value) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code STORE input INTO 'path' [USING storer]} */
  record Store(Span span, OperatorInput input, StringLiteral path, @Nullable FunctionSpec using)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code DUMP alias} */
  record Dump(Span span, Name alias) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code DESCRIBE alias}, or {@code DESCRIBE alias::nested}. */
  record Describe(Span span, Name alias) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code SPLIT input INTO branch, ...} */
  record Split(Span span, OperatorInput input, ImmutableList<Branch> branches)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code ASSERT input BY condition [, 'message']} */
  record Assert(
      Span span, OperatorInput input, Expression condition, @Nullable StringLiteral message)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code DEFINE name function('argument', ...)} */
  record DefineFunction(Span span, Name name, FunctionSpec function) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code DEFINE name `command` option ...} */
  record DefineCommand(
      Span span, Name name, StringLiteral command, ImmutableList<CommandOption> options)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code DEFINE name(parameter, ...) RETURNS result, ...}, then the body in its braces. */
  record DefineMacro(
      Span span, Name name, ImmutableList<Name> parameters, ImmutableList<Name> results, Span body)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code [result, ... =] macro(argument, ...)} */
  record CallMacro(
      Span span, ImmutableList<Name> results, Name macro, ImmutableList<StringLiteral> arguments)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code IMPORT 'path'} */
  record Import(Span span, StringLiteral path) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * One of Grunt's other {@link PigKeywords#COMMANDS}, such as {@code fs}, {@code set}, {@code
   * register} or {@code explain}. Its name is the long form, in lower case.
   */
  record Command(Span span, Name name, ImmutableList<StringLiteral> arguments)
      implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A SQL statement, whose text is the span. */
  record Sql(Span span) implements Statement {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A visitor with one method per statement type, so that a missing case is a compile error. */
  interface Visitor<R> {
    R visit(Assign node);

    R visit(Store node);

    R visit(Dump node);

    R visit(Describe node);

    R visit(Split node);

    R visit(Assert node);

    R visit(DefineFunction node);

    R visit(DefineCommand node);

    R visit(DefineMacro node);

    R visit(CallMacro node);

    R visit(Import node);

    R visit(Command node);

    R visit(Sql node);
  }
}
