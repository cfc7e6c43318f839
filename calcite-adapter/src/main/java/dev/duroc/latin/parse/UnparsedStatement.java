package dev.duroc.latin.parse;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.grammar.PigLatinParser.MacroCallContext;
import dev.duroc.latin.grammar.PigLatinParser.StatementContext;
import dev.duroc.latin.parse.StatementSplitter.Language;
import dev.duroc.latin.parse.StatementSplitter.Piece;
import dev.duroc.latin.preprocess.SubstitutedText;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.sqllexer.BlockComments;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A statement that has been cut out, and has had its parameters replaced.
 *
 * @param masks those of the macro calls that it lies in, from the innermost
 * @param depth how many macro calls and IMPORTs it lies in
 */
record UnparsedStatement(
    SubstitutedText expansion, Piece piece, ImmutableList<MacroAliasRenamer> masks, int depth) {
  private static final Pattern DEFINED =
      Pattern.compile(
          "(?i)^(?:DEFINE\\s+(\\w++)|([\\w\\s,]++)=)|(?:\\bINTO|,)\\s*+(\\w++)\\s++(?:IF|OTHERWISE)\\b");

  String text() {
    return expansion.text().substring(piece.start(), piece.end());
  }

  Span span() {
    return expansion.span(piece.start(), piece.end());
  }

  boolean bringsMacros() {
    return piece.language() == Language.MACRO || text().matches("(?is)IMPORT\\s*'.*");
  }

  /** The names that it defines, as far as its text shows them even if it does not parse. */
  List<String> defines() {
    List<String> names = new ArrayList<>();
    for (Matcher found = DEFINED.matcher(text()); found.find(); ) {
      if (found.group(1) != null) {
        names.add(found.group(1));
        continue;
      }
      for (String alias :
          Splitter.on(',')
              .trimResults()
              .split(requireNonNullElse(found.group(2), found.group(3)))) {
        String name = alias;
        for (MacroAliasRenamer mask : masks) {
          name = mask.define(name);
        }
        names.add(name);
      }
    }
    return names;
  }

  Statement parse(ScriptReader.Observer observer) {
    if (piece.language() == Language.OPEN_COMMENT) {
      throw openComment();
    } else if (piece.language() == Language.PIG
        || piece.language() == Language.MACRO
        || piece.language() == Language.DIRECTIVE) {
      return parsePigLatin(observer);
    }
    Statement statement;
    if (piece.language() == Language.COMMAND) {
      statement = GruntCommandParser.parse(expansion, piece);
    } else if (piece.language() == Language.SQL) {
      statement = new Statement.Sql(span());
    } else {
      Name alias = new PigTokenStream(expansion, piece.start(), piece.body()).firstAsName();
      statement =
          new Statement.Assign(
              span(), alias, new Operator.Query(expansion.span(piece.body(), piece.end())));
    }
    boolean registers =
        statement instanceof Statement.Command command && command.name().text().equals("register");
    if (!masks.isEmpty() && !registers) {
      throw notInMacro();
    }
    observer.expanded(statement, this::text);
    if (observer.checksForPig()) {
      PigLexicalCompatibility.checkOther(
          statement, /* imported= */ depth > 0 && !registers, observer::notInPig);
    }
    return statement;
  }

  private Statement parsePigLatin(ScriptReader.Observer observer) {
    PigTokenStream tokens = new PigTokenStream(expansion, piece.start(), piece.end());
    StatementContext tree = tokens.parse();
    if (!masks.isEmpty() && bringsMacros()) {
      throw notInMacro();
    }
    // A call is renamed later, in the statements that it turns into.
    if (!(tree.statementBody() instanceof MacroCallContext)) {
      masks.forEach(mask -> mask.apply(tree, tokens, observer::notInPig));
    }
    Statement statement = new StatementBuilder(tokens).visit(tree.statementBody());
    observer.expanded(statement, tokens::rewritten);
    if (observer.checksForPig()) {
      PigGrammarCompatibility.check(tree, tokens, piece.closed(), observer::notInPig);
    }
    return statement;
  }

  private DurocException openComment() {
    Diagnostic error =
        Diagnostic.error(ErrorCode.SYNTAX, "this comment is never closed")
            .at(expansion.span(piece.body(), piece.body() + "/*".length()))
            .fix("end it with `*/`");
    boolean holdsAnother = BlockComments.flatEnd(expansion.text(), piece.body()) >= 0;
    return (holdsAnother
            ? error.because("in SQL comments nest, so each `/*` in it needs a `*/` of its own")
            : error)
        .toException();
  }

  private DurocException notInMacro() {
    return SyntaxErrorContext.error("a macro cannot hold this statement", span())
        .because("DUMP, DESCRIBE, Grunt's commands, SQL, IMPORT and other macros stay outside")
        .fix("move it out of the macro")
        .toException();
  }
}
