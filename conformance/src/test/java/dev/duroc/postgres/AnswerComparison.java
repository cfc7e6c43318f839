package dev.duroc.postgres;

import dev.duroc.generator.RandomStatements.Query;
import dev.duroc.generator.RandomStatements.Subexpression;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Runs statements on both Duroc and PostgreSQL, and judges Duroc's answers. */
record AnswerComparison(Connection duroc, Connection postgres) {
  enum Verdict {
    /** The same rows. */
    SAME,
    /** A value made both fail. */
    BOTH_FAIL,
    /** A subexpression fails on both, and only one had to evaluate it. */
    UNEVALUATED,
    /** Duroc names a feature that it lacks. */
    REFUSED,
    /** PostgreSQL does not accept the statement. */
    SKIPPED,
    DIFFERENT
  }

  /** A verdict, and the statement and answers that it rests on. */
  record Outcome(Verdict verdict, String sql, Answer expected, Answer actual) {
    boolean hasFailure() {
      return expected.failed() || actual.failed();
    }

    @Override
    public String toString() {
      return sql + "\n  PostgreSQL: " + expected + "\n  Duroc:      " + actual;
    }
  }

  void execute(String sql) throws SQLException {
    for (Connection connection : List.of(postgres, duroc)) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }
  }

  /** Judges a query. A difference is reported for the smallest subexpression that shows it. */
  Outcome judge(Query query) {
    return trace(compare(query.sql(), query.ordered()), false, query.expressions(), query.source());
  }

  /** Looks for the cause of a difference among the operands, by running each one alone. */
  private Outcome trace(
      Outcome whole, boolean conditional, List<Subexpression> operands, String source) {
    if (whole.verdict() != Verdict.DIFFERENT || whole.actual().isInternalError()) {
      return whole;
    }
    // SQL leaves the order of evaluation open, but a conditional must skip what it does not need.
    boolean mayBeUnevaluated =
        whole.expected().failed() || (whole.actual().isDataException() && !conditional);
    Outcome outcome = whole;
    for (Subexpression operand : operands) {
      Outcome alone = compare("SELECT " + operand.sql() + source, false);
      Outcome cause = trace(alone, operand.conditional(), operand.operands(), source);
      switch (cause.verdict()) {
        case DIFFERENT -> {
          return cause;
        }

        case UNEVALUATED -> outcome = whole.hasFailure() ? cause : outcome;
        case BOTH_FAIL, REFUSED -> {
          if (mayBeUnevaluated && cause.expected().failed()) {
            outcome =
                new Outcome(Verdict.UNEVALUATED, whole.sql(), whole.expected(), whole.actual());
          }
        }
        case SAME -> {
          // A WHERE may evaluate its conditions in another order than the operand alone does.
          if (mayBeUnevaluated) {
            Outcome deeper = trace(whole, operand.conditional(), operand.operands(), source);
            outcome = deeper.verdict() == Verdict.UNEVALUATED ? deeper : outcome;
          }
        }
        case SKIPPED -> {}
      }
    }
    return outcome;
  }

  private Outcome compare(String sql, boolean ordered) {
    Answer expected = Answer.of(postgres, sql, ordered);
    Answer actual = Answer.of(duroc, sql, ordered);
    return new Outcome(verdict(expected, actual), sql, expected, actual);
  }

  private static Verdict verdict(Answer expected, Answer actual) {
    if (actual.isInternalError()) {
      return Verdict.DIFFERENT;
    }
    if (expected.failed() && !expected.isDataException()) {
      return Verdict.SKIPPED;
    }
    if (actual.isRefusal()) {
      return Verdict.REFUSED;
    }
    if (expected.failed() && actual.failed()) {
      return Verdict.BOTH_FAIL;
    }
    return expected.isSameAs(actual) ? Verdict.SAME : Verdict.DIFFERENT;
  }
}
