package dev.duroc.latin.parse;

import static dev.duroc.latin.parse.OperatorBuilder.each;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.duroc.latin.grammar.PigLatinBaseVisitor;
import dev.duroc.latin.grammar.PigLatinParser.AssertionContext;
import dev.duroc.latin.grammar.PigLatinParser.AssignmentContext;
import dev.duroc.latin.grammar.PigLatinParser.ChannelContext;
import dev.duroc.latin.grammar.PigLatinParser.CommandOptionContext;
import dev.duroc.latin.grammar.PigLatinParser.DefineCommandContext;
import dev.duroc.latin.grammar.PigLatinParser.DefineFunctionContext;
import dev.duroc.latin.grammar.PigLatinParser.DefineMacroContext;
import dev.duroc.latin.grammar.PigLatinParser.ImportMacrosContext;
import dev.duroc.latin.grammar.PigLatinParser.MacroCallContext;
import dev.duroc.latin.grammar.PigLatinParser.NamesContext;
import dev.duroc.latin.grammar.PigLatinParser.RealiasContext;
import dev.duroc.latin.grammar.PigLatinParser.SplitContext;
import dev.duroc.latin.grammar.PigLatinParser.StoreContext;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.StringLiteral;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Builds statements from their parse trees. */
final class StatementBuilder extends PigLatinBaseVisitor<Statement> {
  private final PigTokenStream tokens;
  private final OperatorBuilder operators;
  private final ExpressionBuilder expressions;

  StatementBuilder(PigTokenStream tokens) {
    this.tokens = tokens;
    this.operators = new OperatorBuilder(tokens);
    this.expressions = new ExpressionBuilder(tokens);
  }

  @Override
  public Statement visitAssignment(AssignmentContext assignment) {
    Name alias =
        assignment.name() != null
            ? tokens.name(assignment.name())
            : new Name(tokens.span(assignment.getStart()), Name.PREVIOUS);
    return new Statement.Assign(
        tokens.span(assignment), alias, operators.visit(assignment.operator()));
  }

  @Override
  public Statement visitRealias(RealiasContext realias) {
    Name original = new Name(tokens.span(realias.getStop()), realias.getStop().getText());
    return new Statement.Assign(tokens.span(realias), tokens.name(realias.name(0)), original);
  }

  @Override
  public Statement visitStore(StoreContext store) {
    return operators.store(store.storeClause());
  }

  @Override
  public Statement visitSplit(SplitContext split) {
    return new Statement.Split(
        tokens.span(split),
        operators.input(split.relation()),
        each(
            split.branch(),
            branch ->
                new Statement.Branch(
                    tokens.name(branch.name()),
                    branch.IF() == null ? null : expressions.visit(branch.expression()),
                    branch.ALL() != null)));
  }

  @Override
  public Statement visitAssertion(AssertionContext check) {
    return new Statement.Assert(
        tokens.span(check),
        operators.input(check.relation()),
        expressions.visit(check.expression()),
        check.STRING() == null ? null : tokens.text(check.STRING()));
  }

  @Override
  public Statement visitDefineFunction(DefineFunctionContext define) {
    return new Statement.DefineFunction(
        tokens.span(define),
        tokens.name(define.name()),
        requireNonNull(operators.function(define.functionSpec())));
  }

  @Override
  public Statement visitDefineCommand(DefineCommandContext define) {
    return new Statement.DefineCommand(
        tokens.span(define),
        tokens.name(define.name()),
        tokens.text(define.COMMAND()),
        each(define.commandOption(), this::option));
  }

  private Statement.CommandOption option(CommandOptionContext option) {
    ImmutableList.Builder<Statement.Channel> files = ImmutableList.builder();
    operators
        .strings(option.strings())
        .forEach(path -> files.add(new Statement.Channel(path, null)));
    if (option.STRING() != null) {
      files.add(new Statement.Channel(tokens.text(option.STRING()), null));
    }
    for (ChannelContext channel : option.channel()) {
      files.add(
          new Statement.Channel(
              channel.STRING() == null ? null : tokens.text(channel.STRING()),
              operators.function(channel.functionSpec())));
    }
    return new Statement.CommandOption(
        new Name(
            tokens.span(option.getStart()), option.getStart().getText().toUpperCase(Locale.ROOT)),
        files.build());
  }

  @Override
  public Statement visitDefineMacro(DefineMacroContext macro) {
    return new Statement.DefineMacro(
        tokens.span(macro),
        tokens.name(macro.name()),
        names(macro.parameters),
        names(macro.results),
        tokens.span(macro.macroBody()));
  }

  @Override
  public Statement visitMacroCall(MacroCallContext call) {
    return new Statement.CallMacro(
        tokens.span(call),
        names(call.names()),
        tokens.name(call.name()),
        each(
            call.macroArgument(),
            argument -> new StringLiteral(tokens.span(argument), argument(argument.getText()))));
  }

  /**
   * An argument is substituted into the body as text, so its quotes are removed and its other
   * escapes are kept.
   */
  private static String argument(String written) {
    return written.startsWith("'")
        ? written.substring(1, written.length() - 1).replace("\\'", "'")
        : written;
  }

  @Override
  public Statement visitImportMacros(ImportMacrosContext macros) {
    return new Statement.Import(tokens.span(macros), tokens.text(macros.STRING()));
  }

  private ImmutableList<Name> names(@Nullable NamesContext names) {
    return names == null ? ImmutableList.of() : each(names.name(), tokens::name);
  }
}
