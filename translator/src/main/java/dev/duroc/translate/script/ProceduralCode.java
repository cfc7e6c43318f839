package dev.duroc.translate.script;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.SqlToken;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.util.Util;

/** Reads the statements in the body of a function or a procedure. */
final class ProceduralCode {
  private static final String[] STATEMENT_STARTS = {
    ";", "BEGIN", "END", "ELSE", "ELSEIF", "THEN", "IF", "SET", "DECLARE", "SELECT", "RETURN",
    "WHILE", "PRINT", "EXEC", "EXECUTE", "INSERT", "UPDATE", "DELETE", "GOTO"
  };

  /** The most blocks and IFs that are open at once. */
  private static final int MAX_DEPTH = 32;

  static final int MAX_TOKENS = 2000;

  sealed interface Step {}

  record Assign(List<VariableAssignment> assignments) implements Step {}

  /** An IF, or a WHEN whose {@code condition} is a value that is compared with {@code subject}. */
  record Branch(
      List<SqlToken> subject, List<SqlToken> condition, List<Step> then, List<Step> otherwise)
      implements Step {}

  record Return(List<SqlToken> value) implements Step {}

  record Unsupported() implements Step {}

  private final boolean hasSemicolons;
  private List<SqlToken> rest;

  private ProceduralCode(List<SqlToken> body) {
    this.rest = body;
    this.hasSemicolons =
        !body.isEmpty() && !body.get(0).span().dialect().has(Feature.OPTIONAL_SEMICOLONS);
  }

  static List<Step> steps(List<SqlToken> body) {
    return new ProceduralCode(body).steps(0);
  }

  /** Reads up to the end of a block or a branch. */
  private List<Step> steps(int depth) {
    List<Step> steps = new ArrayList<>();
    while (!rest.isEmpty() && !rest.get(0).is("END", "ELSE", "ELSEIF", "WHEN")) {
      steps.addAll(statement(depth));
    }
    return steps;
  }

  private List<Step> statement(int depth) {
    if (accept(";")) {
      return List.of();
    } else if (depth < MAX_DEPTH && accept("BEGIN")) {
      List<Step> block = steps(depth + 1);
      return accept("END") ? block : unsupported();
    } else if (depth < MAX_DEPTH && accept("IF")) {
      return branch(depth + 1);
    } else if (hasSemicolons && accept("CASE")) {
      List<SqlToken> subject = phrase();
      return accept("WHEN") ? alternatives(subject, depth + 1) : unsupported();
    } else if (accept("RETURN")) {
      return List.of(new Return(phrase()));
    }
    return VariableAssignment.parse(phrase())
        .<List<Step>>map(assignments -> List.of(new Assign(assignments)))
        .orElseGet(this::unsupported);
  }

  private List<Step> branch(int depth) {
    List<SqlToken> condition = phrase();
    if (!hasSemicolons) {
      List<Step> then = statement(depth);
      accept(";");
      return List.of(
          new Branch(List.of(), condition, then, accept("ELSE") ? statement(depth) : List.of()));
    }
    List<Step> then = accept("THEN") && depth < MAX_DEPTH ? steps(depth) : unsupported();
    if (accept("ELSEIF")) {
      return List.of(new Branch(List.of(), condition, then, branch(depth + 1)));
    }
    List<Step> otherwise = accept("ELSE") ? steps(depth) : List.of();
    return accept("END") && accept("IF")
        ? List.of(new Branch(List.of(), condition, then, otherwise))
        : unsupported();
  }

  /** Reads the rest of a CASE statement, which is an error if it has no branch to take. */
  private List<Step> alternatives(List<SqlToken> subject, int depth) {
    List<SqlToken> condition = phrase();
    List<Step> then = accept("THEN") && depth < MAX_DEPTH ? steps(depth) : unsupported();
    if (accept("WHEN")) {
      return List.of(new Branch(subject, condition, then, alternatives(subject, depth + 1)));
    }
    List<Step> otherwise = accept("ELSE") ? steps(depth) : unsupported();
    return accept("END") && accept("CASE")
        ? List.of(new Branch(subject, condition, then, otherwise))
        : unsupported();
  }

  /** Takes the next token, and the others up to the next statement. */
  private List<SqlToken> phrase() {
    int first = TokenLists.is(rest, 0, "SET", "DECLARE", "SELECT") ? 1 : 0;
    int end =
        first
            + TokenLists.indexOf(
                Util.skip(rest, first),
                hasSemicolons ? new String[] {";", "THEN", "WHEN", "END"} : STATEMENT_STARTS);
    List<SqlToken> phrase = rest.subList(0, end);
    rest = Util.skip(rest, end);
    return phrase;
  }

  private List<Step> unsupported() {
    rest = List.of();
    return List.of(new Unsupported());
  }

  @CanIgnoreReturnValue
  private boolean accept(String word) {
    boolean found = TokenLists.is(rest, 0, word);
    rest = Util.skip(rest, found ? 1 : 0);
    return found;
  }
}
