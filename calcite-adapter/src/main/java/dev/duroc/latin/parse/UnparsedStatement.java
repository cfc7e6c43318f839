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
 * A statement after splitting and parameter substitution, but before parsing.
 *
 * @param renamers the alias renamers of the enclosing macro calls, innermost first
 * @param depth the number of enclosing macro calls and IMPORTs
 */
record UnparsedStatement(
    SubstitutedText expansion, Piece piece, ImmutableList<MacroAliasRenamer> renamers, int depth) {
  private static final Pattern DEFINED =
      Pattern.compile(
          "(?i)^(?:DEFINE\\s+(\\w++)|([\\w\\s,]++)=)|(?:\\bINTO|,)\\s*+(\\w++)\\s++(?:IF|OTHERWISE)\\b");

  String text() {
    return expansion.text().substring(piece.start(), piece.end());
  }

  Span span() {
    return expansion.span(piece.start(), piece.end());
  }

  boolean definesOrImportsMacros() {
    return piece.language() == Language.MACRO || text().matches("(?is)IMPORT\\s*'.*");
  }

  /** The names that the statement defines, found from its text so that it need not parse. */
  List<String> definedNames() {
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
        for (MacroAliasRenamer renamer : renamers) {
          name = renamer.define(name);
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
    if (!renamers.isEmpty() && !registers) {
      throw notInMacro();
    }
    observer.expanded(statement, this::text);
    if (observer.checksPigCompatibility()) {
      PigLexicalCompatibility.checkCommandOrSql(
          statement, /* imported= */ depth > 0 && !registers, observer::reportPigIncompatibility);
    }
    return statement;
  }

  private Statement parsePigLatin(ScriptReader.Observer observer) {
    PigTokenStream tokens = new PigTokenStream(expansion, piece.start(), piece.end());
    StatementContext tree = tokens.parse();
    if (!renamers.isEmpty() && definesOrImportsMacros()) {
      throw notInMacro();
    }
    // A macro call's aliases are renamed later, in the statements that it expands to.
    if (!(tree.statementBody() instanceof MacroCallContext)) {
      renamers.forEach(renamer -> renamer.apply(tree, tokens, observer::reportPigIncompatibility));
    }
    Statement statement = new StatementBuilder(tokens).visit(tree.statementBody());
    observer.expanded(statement, tokens::rewritten);
    if (observer.checksPigCompatibility()) {
      PigGrammarCompatibility.check(
          tree, tokens, piece.closed(), observer::reportPigIncompatibility);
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
    return SyntaxErrorContext.error("a macro cannot contain this statement", span())
        .because("DUMP, DESCRIBE, Grunt's commands, SQL, IMPORT and other macros stay outside")
        .fix("move it out of the macro")
        .toException();
  }
}
