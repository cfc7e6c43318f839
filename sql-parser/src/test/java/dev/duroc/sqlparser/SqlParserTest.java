package dev.duroc.sqlparser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.sqlparser.grammar.SqlBaseParser;
import dev.duroc.sqlparser.tree.ParsedSql;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.junit.jupiter.api.Test;

/** The shape of the trees, and the limits. What queries mean is tested in {@code conformance}. */
class SqlParserTest {
  private static ParsedSql parse(String sql) {
    return SqlParser.query(new Source("a.sql", sql).whole());
  }

  @Test
  void aNodeSpansItsText() {
    ParsedSql query = parse("SELECT /* sum */ (a + 1)\n  * b::int FROM t");
    SqlCall product = (SqlCall) ((SqlSelect) query.newTree()).getSelectList().get(0);
    assertThat(query.span(product).text()).isEqualTo("(a + 1)\n  * b::int");
    assertThat(product.getOperandList().stream().map(operand -> query.span(operand).text()))
        .containsExactly("a + 1", "b::int");
  }

  @Test
  void eachTreeIsNew() {
    ParsedSql query = parse("SELECT 1");
    ((SqlSelect) query.newTree()).getSelectList().clear();
    assertThat(((SqlSelect) query.newTree()).getSelectList().size()).isOne();
  }

  @Test
  void everyKeywordCanBeAnAlias() {
    List<String> keywords =
        IntStream.rangeClosed(1, SqlBaseParser.VOCABULARY.getMaxTokenType())
            .mapToObj(SqlBaseParser.VOCABULARY::getLiteralName)
            .filter(literal -> literal != null && literal.matches("'\\w+'"))
            .map(literal -> literal.replace("'", ""))
            .toList();
    assertThat(keywords).contains("SELECT", "ZONE");
    for (String word : keywords) {
      String name = SqlParser.quoteIfNeeded(word);
      SqlSelect select = (SqlSelect) parse("SELECT " + name + " AS " + word + " FROM t").newTree();
      assertThat(((SqlCall) select.getSelectList().get(0)).getOperandList())
          .map(SqlNode::toString)
          .containsExactly(word, word);
    }
  }

  @Test
  void aQuestionMarkIsAParameterOnlyWhereAValueIsExpected() {
    assertThat(parse("SELECT doc ? ?, doc ?? 'k', ?||'x' LIMIT ?").index().parameterCount())
        .isEqualTo(3);
    assertThat(parse("SELECT $2, $2, '$3', $$ $4 $$").index().parameterCount()).isEqualTo(2);
  }

  @Test
  void nestingPastTheLimitsIsRefused() {
    for (String sql :
        List.of(
            "SELECT " + "(".repeat(101) + "1" + ")".repeat(101),
            "SELECT " + "NOT ".repeat(100_000) + "TRUE",
            "SELECT 1" + " + 1".repeat(100_000),
            "SELECT 1 FROM t GROUP BY CUBE (a" + ", a".repeat(12) + ")")) {
      assertThatThrownBy(() -> parse(sql))
          .isInstanceOfSatisfying(
              DurocException.class,
              e -> assertThat(e.diagnostic().code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED));
    }
  }

  @Test
  void aLongChainOfConditionsOrUnionsIsNotDeep() {
    assertThat(parse("SELECT 1 WHERE a" + " OR a".repeat(20_000)).newTree().getKind())
        .isEqualTo(SqlKind.SELECT);
    assertThat(parse("SELECT 1" + " UNION ALL SELECT 1".repeat(2_000)).newTree().getKind())
        .isEqualTo(SqlKind.UNION);
  }
}
