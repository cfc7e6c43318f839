package dev.duroc.latin.parse;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.latin.grammar.PigLatinBaseListener;
import dev.duroc.latin.grammar.PigLatinParser.ArgumentsContext;
import dev.duroc.latin.grammar.PigLatinParser.AsClauseContext;
import dev.duroc.latin.grammar.PigLatinParser.AssertionContext;
import dev.duroc.latin.grammar.PigLatinParser.BagBodyContext;
import dev.duroc.latin.grammar.PigLatinParser.BranchContext;
import dev.duroc.latin.grammar.PigLatinParser.CaseOfContext;
import dev.duroc.latin.grammar.PigLatinParser.ConjunctionContext;
import dev.duroc.latin.grammar.PigLatinParser.CrossContext;
import dev.duroc.latin.grammar.PigLatinParser.DistinctContext;
import dev.duroc.latin.grammar.PigLatinParser.EntryContext;
import dev.duroc.latin.grammar.PigLatinParser.ExpressionContext;
import dev.duroc.latin.grammar.PigLatinParser.FilterContext;
import dev.duroc.latin.grammar.PigLatinParser.ForeachContext;
import dev.duroc.latin.grammar.PigLatinParser.GroupContext;
import dev.duroc.latin.grammar.PigLatinParser.ItemContext;
import dev.duroc.latin.grammar.PigLatinParser.JoinContext;
import dev.duroc.latin.grammar.PigLatinParser.JoinInputContext;
import dev.duroc.latin.grammar.PigLatinParser.MacroArgumentContext;
import dev.duroc.latin.grammar.PigLatinParser.MapBodyContext;
import dev.duroc.latin.grammar.PigLatinParser.NameContext;
import dev.duroc.latin.grammar.PigLatinParser.NegationContext;
import dev.duroc.latin.grammar.PigLatinParser.NestedCrossContext;
import dev.duroc.latin.grammar.PigLatinParser.NestedFilterContext;
import dev.duroc.latin.grammar.PigLatinParser.OperatorContext;
import dev.duroc.latin.grammar.PigLatinParser.ParenthesesContext;
import dev.duroc.latin.grammar.PigLatinParser.PredicateContext;
import dev.duroc.latin.grammar.PigLatinParser.RealiasContext;
import dev.duroc.latin.grammar.PigLatinParser.RelationContext;
import dev.duroc.latin.grammar.PigLatinParser.SortKeyContext;
import dev.duroc.latin.grammar.PigLatinParser.StatementContext;
import dev.duroc.latin.grammar.PigLatinParser.StringsContext;
import dev.duroc.latin.grammar.PigLatinParser.TypeContext;
import dev.duroc.latin.grammar.PigLatinParser.UnaryContext;
import dev.duroc.latin.grammar.PigLatinParser.UnionContext;
import dev.duroc.latin.grammar.PigLatinParser.WhenContext;
import dev.duroc.latin.syntax.Expression;
import java.util.Locale;
import java.util.function.Consumer;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTreeWalker;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Reports syntax that Duroc's grammar accepts but Pig's rejects. */
final class PigGrammarCompatibility extends PigLatinBaseListener {

  private final PigTokenStream tokens;
  private final Consumer<Diagnostic> warnings;

  private PigGrammarCompatibility(PigTokenStream tokens, Consumer<Diagnostic> warnings) {
    this.tokens = tokens;
    this.warnings = warnings;
  }

  static void check(
      StatementContext statement,
      PigTokenStream tokens,
      boolean closed,
      Consumer<Diagnostic> warnings) {
    ParseTreeWalker.DEFAULT.walk(new PigGrammarCompatibility(tokens, warnings), statement);
    if (!closed) {
      warnings.accept(
          Diagnostic.notInPig("a statement with no end")
              .at(tokens.span(statement.statementBody().getStop()))
              .fix("add `;`"));
    }
  }

  private void reportIf(boolean incompatible, ParserRuleContext rule, String feature, String fix) {
    if (incompatible) {
      warnings.accept(Diagnostic.notInPig(feature).at(tokens.span(rule)).fix(fix));
    }
  }

  @Override
  public void enterEveryRule(ParserRuleContext rule) {
    boolean condition =
        isLogic(rule) || (rule instanceof PredicateContext && rule.getChildCount() > 1);
    reportIf(
        condition && !isInConditionPosition(rule),
        rule,
        "a condition as a value",
        "write `(condition ? true : false)`");
  }

  private static boolean isLogic(ParserRuleContext rule) {
    return rule.getChildCount() > 1
        && (rule instanceof ExpressionContext
            || rule instanceof ConjunctionContext
            || rule instanceof NegationContext);
  }

  /** The outermost rule that has the same tokens. */
  private static ParserRuleContext outermost(ParserRuleContext rule) {
    ParserRuleContext outer = rule;
    while (outer.getParent().getChildCount() == 1) {
      outer = outer.getParent();
    }
    return outer;
  }

  private static boolean isInConditionPosition(ParserRuleContext rule) {
    ParserRuleContext whole = outermost(rule);
    ParserRuleContext parent = whole.getParent();
    if (parent instanceof ParenthesesContext parentheses) {
      return parentheses.expression().isEmpty()
          ? isInConditionPosition(parentheses)
          : whole instanceof ArgumentsContext;
    } else if (parent instanceof WhenContext when) {
      return when.expression(0).equals(whole) && ((CaseOfContext) when.getParent()).subject == null;
    }
    return isLogic(parent)
        || parent instanceof FilterContext
        || parent instanceof NestedFilterContext
        || parent instanceof BranchContext
        || parent instanceof AssertionContext;
  }

  @Override
  public void enterPredicate(PredicateContext predicate) {
    reportIf(
        predicate.IN() != null
            && outermost(predicate).getParent() instanceof ParenthesesContext parentheses
            && parentheses.expression().isEmpty()
            && isInConditionPosition(predicate),
        predicate,
        "an IN in parentheses of its own",
        "leave the parentheses out");
  }

  @Override
  public void enterNegation(NegationContext negation) {
    reportIf(
        negation.NOT() != null && negation.negation().NOT() != null,
        negation,
        "NOT NOT",
        "leave both out");
  }

  @Override
  public void enterUnary(UnaryContext unary) {
    reportIf(
        unary.primary() instanceof ParenthesesContext && !unary.projection().isEmpty(),
        unary,
        "`.` or `#` after parentheses",
        "name the value in a FOREACH first");
    reportIf(
        unary.namedType() != null && !isPlainType(unary.namedType()),
        unary,
        "names or short forms in a cast",
        "write types alone, as in `(bag{tuple(int, chararray)})`");
  }

  private static boolean isPlainType(ParserRuleContext type) {
    if (type instanceof NameContext
        || (type instanceof TypeContext any && any.namedType() == null)
        || (type instanceof BagBodyContext bag && bag.tupleBody() != null && bag.TUPLE() == null)) {
      return false;
    }
    return type instanceof MapBodyContext
        || type.getRuleContexts(ParserRuleContext.class).stream()
            .allMatch(PigGrammarCompatibility::isPlainType);
  }

  @Override
  public void enterItem(ItemContext item) {
    reportIf(
        item.FLATTEN() != null && item.argument().expression() == null,
        item,
        "FLATTEN of several fields",
        "FLATTEN each on its own");
  }

  @Override
  public void enterEntry(EntryContext entry) {
    reportIf(
        entry.unary().getText().startsWith("-")
            || !Expression.isConstant(new ExpressionBuilder(tokens).visit(entry.unary())),
        entry,
        "anything but a plain constant after `#` in a map",
        "write `TOMAP('key', value)`");
  }

  @Override
  public void enterAsClause(AsClauseContext as) {
    reportIf(
        as.getText().endsWith("()") && as.getChildCount() == 3,
        as,
        "an AS with no fields",
        "leave it out");
  }

  @Override
  public void enterName(NameContext name) {
    reportIf(
        name.getText().equalsIgnoreCase("register"),
        name,
        "`register` as a name",
        "choose another");
  }

  @Override
  public void visitTerminal(TerminalNode terminal) {
    ParserRuleContext parent = (ParserRuleContext) terminal.getParent();
    reportIf(
        terminal.getText().startsWith("'")
            && terminal.getText().contains("\n")
            && !(parent instanceof StringsContext),
        parent,
        "a line break inside quotes",
        "write `\\n`");
  }

  @Override
  public void enterMacroArgument(MacroArgumentContext argument) {
    reportIf(
        argument.number() != null && argument.getText().matches("(?i)-.*|.*[LF]"),
        argument,
        "this number as a macro's argument",
        "put it in quotes");
  }

  @Override
  public void enterSortKey(SortKeyContext key) {
    reportIf(
        key.argument() != null && key.direction != null && key.getText().startsWith("("),
        key,
        "a direction after parentheses",
        "leave the parentheses out");
  }

  @Override
  public void enterRealias(RealiasContext realias) {
    reportIf(
        realias.name().size() == 1,
        realias,
        "a second name for `@`",
        "write `FOREACH @ GENERATE *`");
  }

  @Override
  public void enterJoinInput(JoinInputContext input) {
    reportIf(
        input.relation().operator() != null,
        input.relation(),
        "an operator as the input of a JOIN",
        "give it an alias first");
  }

  @Override
  public void enterNestedCross(NestedCrossContext cross) {
    reportIf(
        cross.bag().stream().map(ParserRuleContext::getText).distinct().count()
            < cross.bag().size(),
        cross,
        "a CROSS of a bag with itself",
        "give it a second name with a nested FOREACH");
  }

  @Override
  public void enterUnion(UnionContext union) {
    reportIf(
        union.relations().relation().size() == 1,
        union,
        "a UNION of one relation",
        "leave out UNION");
  }

  @Override
  public void enterForeach(ForeachContext foreach) {
    if (foreach.getStop().getText().equals("}")
        && !foreach.getStop().equals(foreach.generate().getStop())) {
      OperatorContext operator = (OperatorContext) foreach.getParent();
      reportIf(
          operator.getParent() instanceof RelationContext,
          foreach,
          "a FOREACH block inside another operator",
          "give it an alias first");
      reportIf(
          operator.parallel() != null,
          operator,
          "PARALLEL after a FOREACH block",
          "move it to the GROUP");
      reportIf(
          foreach.getTokens(SyntaxErrorContext.literal(";")).size() > foreach.step().size() + 1,
          foreach,
          "`;;` in a FOREACH block",
          "write one `;`");
    }
  }

  @Override
  public void enterOperator(OperatorContext operator) {
    ParserRuleContext body = operator.operatorBody();
    boolean shuffles =
        body instanceof GroupContext
            || body instanceof JoinContext
            || body instanceof CrossContext
            || body instanceof DistinctContext;
    String strategy =
        operator.STRING() == null ? "" : operator.STRING().getText().toLowerCase(Locale.ROOT);
    reportIf(
        operator.PARTITION() != null && (!shuffles || strategy.equals("'skewed'")),
        operator,
        "PARTITION BY here",
        "leave it out");
    String side =
        body instanceof JoinContext join && join.side != null
            ? join.side.getText().toUpperCase(Locale.ROOT)
            : "";
    boolean unsupported =
        switch (strategy) {
          case "'replicated'", "'repl'" -> side.equals("RIGHT") || side.equals("FULL");
          case "'bloom'" -> side.equals("FULL");
          case "'skewed'" -> body instanceof JoinContext join && join.joinInput().size() > 2;
          default -> false;
        };
    reportIf(unsupported, operator, strategy + " for this JOIN", "leave out the USING clause");
  }
}
