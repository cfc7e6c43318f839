package dev.duroc.translate.script;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Dialect;
import dev.duroc.sql.macro.MacroExpander;
import dev.duroc.sqllexer.SqlToken;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.Strings;

/**
 * Writes the values of a file's variables, and the bodies of its functions, in the places where
 * they are used, since Pig Latin has neither. A name whose value is not known stays as it is, and
 * so the statement that has it is refused.
 */
final class VariableInliner implements StatementRewriter {
  private static final ImmutableSet<Dialect> DIALECTS =
      Sets.immutableEnumSet(Dialect.MYSQL, Dialect.SQLSERVER);

  private final Bindings bindings = new Bindings();
  private final Set<String> tableVariables = new HashSet<>();

  /** MySQL's variables that a procedure or a trigger names, and so may assign at any time. */
  private final Set<String> shared = new HashSet<>();

  private final Set<String> namesInFile;

  private final Map<String, InlineProcedure> procedures = new HashMap<>();

  private VariableInliner(Set<String> namesInFile) {
    this.namesInFile = namesInFile;
  }

  /** Returns the pieces of a file as spans of a copy of it, which has the same lines. */
  static List<SqlFileSplitter.Piece> inline(List<SqlFileSplitter.Piece> pieces) {
    if (pieces.stream()
        .noneMatch(
            piece ->
                DIALECTS.contains(piece.text().dialect())
                    && Strings.CI.containsAny(piece.text().text(), "@", "FUNCTION"))) {
      return pieces;
    }
    List<CommentedStatement> statements = CommentedStatement.of(pieces);
    VariableInliner inliner =
        new VariableInliner(
            statements.stream()
                .flatMap(each -> TokenLists.names(each.code()).stream())
                .collect(toSet()));
    return inliner.rewriteAll(statements);
  }

  @Override
  public Rewritten rewrite(CommentedStatement statement) {
    List<SqlToken> code = statement.code();
    Rewritten same = Rewritten.unchanged(statement);
    if (!DIALECTS.contains(statement.text().dialect())
        || code.isEmpty()
        || statement.kind() == SqlFileSplitter.Kind.FAILED) {
      return same;
    }
    bindings.beginStatement();
    if (statement.startsWith("(CREATE|ALTER|DROP)\\b")
        && (statement.kind() == SqlFileSplitter.Kind.BLOCK
            || TokenLists.is(code, 1, "FUNCTION", "PROC", "PROCEDURE"))) {
      define(code);
      return same;
    } else if (code.get(0).is("EXEC", "EXECUTE", "CALL")
        && statement.kind() == SqlFileSplitter.Kind.SQL
        && call(code)) {
      return new Rewritten(SqlFileSplitter.Kind.ASSIGNMENT, same.text());
    } else if (statement.kind() != SqlFileSplitter.Kind.SQL
        || statement.startsWith("EXEC|CALL|FETCH")) {
      TokenLists.names(code).forEach(bindings::forget);
      bindings.forgetQueries(value -> true);
      return same;
    }
    Optional<List<VariableAssignment>> assignments =
        VariableAssignment.parse(code)
            .filter(
                all ->
                    all.stream()
                        .allMatch(
                            each -> each.name().startsWith("@") && !shared.contains(each.name())));
    if (assignments.isPresent()) {
      return assign(assignments.get(), same);
    }
    assignedBy(code).forEach(bindings::forget);
    if (code.get(0).is("SET")) {
      return same;
    }
    Span inner = code.get(0).span().to(Util.last(code).span());
    String text = statement.text().source().text();
    Rewritten inlined =
        new Rewritten(
            statement.kind(),
            text.substring(statement.text().start(), inner.start())
                + bindings.statement(code)
                + text.substring(inner.end(), statement.text().end()));
    forgetOutdated(statement, code);
    return inlined;
  }

  private void define(List<SqlToken> code) {
    if (code.get(0).span().dialect() == Dialect.MYSQL) {
      shared.addAll(TokenLists.names(code));
      shared.forEach(bindings::forget);
    }
    int keyword = TokenLists.indexOf(code, "FUNCTION", "PROC", "PROCEDURE", "TRIGGER");
    if (TokenLists.is(code, keyword, "PROC", "PROCEDURE")) {
      int name = pastSchema(code, keyword + (TokenLists.is(code, keyword + 1, "IF") ? 3 : 1));
      procedures.remove(TokenLists.name(code, name));
      // In MySQL a name with @ is the session's, and no call is to change those unseen.
      if (name < code.size()
          && (code.get(0).span().dialect() != Dialect.MYSQL
              || code.stream().noneMatch(token -> token.is("@")))) {
        InlineProcedure.parse(TokenLists.name(code, name), Util.skip(code, name + 1))
            .ifPresent(procedure -> procedures.put(procedure.name(), procedure));
      }
    }
    if (!TokenLists.is(code, keyword, "FUNCTION")) {
      return;
    }
    int open = keyword + TokenLists.indexOf(Util.skip(code, keyword), "(");
    String name = TokenLists.name(code, open - 1);
    bindings.functions().remove(name);
    // MySQL prefers its own function of that name.
    boolean isHidden =
        code.get(0).span().dialect() == Dialect.MYSQL
            && new MacroExpander(Dialect.MYSQL, call -> call)
                .defines(name.toUpperCase(Locale.ROOT));
    if (open < code.size() && !isHidden) {
      InlineFunction.parse(name, Util.skip(code, open))
          .ifPresent(function -> bindings.functions().put(name, function));
    }
  }

  /** Carries out a call of a procedure, and returns whether all that it does is known. */
  private boolean call(List<SqlToken> code) {
    boolean hasStatus = TokenLists.is(code, 1, "@") && TokenLists.is(code, 3, "=");
    int name = pastSchema(code, hasStatus ? 4 : 1);
    InlineProcedure procedure = procedures.get(TokenLists.name(code, name));
    if (procedure == null) {
      return false;
    }
    boolean enclosed = TokenLists.is(code, name + 1, "(");
    List<List<SqlToken>> arguments =
        TokenLists.split(
            enclosed
                ? code.subList(name + 2, TokenLists.closing(code, name + 1))
                : Util.skip(code, name + 1));
    Optional<Map<String, String>> values =
        Optional.of(arguments)
            .filter(all -> all.stream().noneMatch(List::isEmpty))
            .flatMap(
                all -> procedure.call(all, hasStatus ? TokenLists.name(code, 1) : "", bindings))
            .filter(
                all ->
                    !all.isEmpty()
                        && all.keySet().stream()
                            .allMatch(
                                target -> target.matches("@\\w+") && !shared.contains(target)));
    values.ifPresent(all -> all.forEach(bindings::set));
    return values.isPresent();
  }

  private static int pastSchema(List<SqlToken> code, int name) {
    return Math.min(
        code.size(),
        TokenLists.is(code, name, "dbo") && TokenLists.is(code, name + 1, ".") ? name + 2 : name);
  }

  private Rewritten assign(List<VariableAssignment> assignments, Rewritten statement) {
    VariableAssignment first = assignments.get(0);
    if (TokenLists.is(first.type(), 0, "TABLE")) {
      // A temporary table is the same, except that ROLLBACK restores it.
      String table = "#" + first.name().substring(1);
      if (namesInFile.contains(table) || namesInFile.contains("rollback")) {
        return statement;
      }
      tableVariables.add(first.name());
      bindings.bindTable(first.name(), table);
      return new Rewritten(
          statement.kind(),
          statement
              .text()
              .replaceFirst(
                  "(?is)DECLARE(\\s+)@\\S+?(\\s+AS)?(\\s+)TABLE",
                  "CREATE TABLE$1" + Matcher.quoteReplacement(table) + "$3"));
    }
    boolean known = true;
    for (VariableAssignment assignment : assignments) {
      tableVariables.remove(assignment.name());
      known &= bindings.assign(assignment);
    }
    return known ? new Rewritten(SqlFileSplitter.Kind.ASSIGNMENT, statement.text()) : statement;
  }

  /**
   * The variables that a statement may assign along with its other work, as in {@code SELECT @n
   * := @n + 1}.
   */
  private List<String> assignedBy(List<SqlToken> code) {
    List<String> assigned = new ArrayList<>();
    int into = TokenLists.indexOf(code, "INTO");
    for (int i = 0; i < code.size(); i++) {
      boolean isTarget =
          TokenLists.is(code, i + 2, ":", ":=")
              || (TokenLists.is(code, i + 2, "+", "-", "*", "/", "%", "&", "|", "^")
                  && TokenLists.is(code, i + 3, "="))
              || (TokenLists.is(code, i + 2, "=")
                  && !TokenLists.is(
                      code, i - 1, "WHERE", "AND", "OR", "NOT", "ON", "WHEN", "HAVING", "("))
              || (code.get(0).is("SELECT") && i > into && TokenLists.is(code, i - 1, "INTO", ","));
      if (isTarget
          && TokenLists.nameLength(code, i) == 2
          && !tableVariables.contains(TokenLists.name(code, i))) {
        assigned.add(TokenLists.name(code, i));
      }
    }
    return assigned;
  }

  /**
   * A variable keeps what its query gave, which that query would no longer give once a table has
   * changed.
   */
  private void forgetOutdated(CommentedStatement statement, List<SqlToken> code) {
    if (statement.startsWith("(SELECT|PRINT|DECLARE|USE|CREATE(?!\\s+OR))\\b")) {
      return;
    }
    Optional<String> filled =
        Optional.of(TokenLists.name(code, TokenLists.is(code, 1, "INTO") ? 2 : 1))
            .filter(name -> code.get(0).is("INSERT") && name.matches("[@#].*"));
    boolean isQuery =
        code.get(0).is("WITH", "(")
            && TokenLists.indexOf(code, "INSERT", "UPDATE", "DELETE", "MERGE") == code.size();
    bindings.forgetQueries(
        value ->
            !isQuery
                && filled
                    .map(table -> Strings.CI.contains(value, "#" + table.substring(1)))
                    .orElse(true));
  }
}
