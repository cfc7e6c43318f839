package dev.duroc.sql.validate;

import static java.util.Objects.requireNonNull;

import dev.duroc.sql.function.GenerateSeries;
import dev.duroc.sql.rewrite.SelectItemNamer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnnestOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * {@code table AS name (column, ...)}, whose list of columns can be completed once the table's are
 * known. PostgreSQL lets an alias name only the first columns, and Calcite needs all.
 */
final class TableAlias extends SqlBasicCall {
  private final List<SqlNode> operands;

  private TableAlias(SqlCall alias) {
    super(alias.getOperator(), alias.getOperandList(), alias.getParserPosition());
    operands = new ArrayList<>(alias.getOperandList());
  }

  /** Wraps an alias whose columns may need names, and returns any other node unchanged. */
  static SqlNode wrap(SqlNode node) {
    return node instanceof SqlCall alias
            && alias.getKind() == SqlKind.AS
            && (alias.operandCount() > 2
                || alias.operand(0).getKind() == SqlKind.UNNEST
                || alias.operand(0).getKind() == SqlKind.VALUES)
        ? new TableAlias(alias)
        : node;
  }

  /** Names the columns that the alias does not. */
  void complete(List<String> columns) {
    List<SqlNode> names = operands.subList(2, operands.size());
    complete(names, operand(0).getKind() == SqlKind.UNNEST ? namesOfUnnest(columns) : columns);
  }

  /**
   * Adds the remaining columns to a list of names. Those of VALUES are column1, column2 and so on.
   */
  static void complete(List<SqlNode> names, List<String> columns) {
    Set<String> taken = new HashSet<>();
    names.forEach(name -> taken.add(name.toString()));
    for (int i = names.size(); i < columns.size(); i++) {
      String name = SqlUtil.isGeneratedAlias(columns.get(i)) ? "column" + (i + 1) : columns.get(i);
      names.add(
          new SqlIdentifier(
              taken.add(name) ? name : SelectItemNamer.uniqueName(name, i), SqlParserPos.ZERO));
    }
  }

  /** A function's only column is named after its alias, unless it has a name of its own. */
  private List<String> namesOfUnnest(List<String> columns) {
    boolean numbered = ((SqlUnnestOperator) this.<SqlCall>operand(0).getOperator()).withOrdinality;
    List<String> names = new ArrayList<>(columns.subList(0, columns.size() - (numbered ? 1 : 0)));
    names.replaceAll(name -> SqlUtil.isGeneratedAlias(name) ? "unnest" : name);
    String table = SelectItemNamer.displayName(operand(1).toString());
    if (ElementAliases.isElements(this)) {
      names.set(0, ElementAliases.COLUMN);
    } else if ((names.equals(List.of("unnest")) || isSeries())
        && !table.matches("unnest|explode")) {
      names.set(0, table);
    }
    if (numbered) {
      names.add("ordinality");
    }
    return names;
  }

  private boolean isSeries() {
    return SqlUtil.isCallTo(this.<SqlCall>operand(0).operand(0), GenerateSeries.FUNCTION);
  }

  @Override
  public List<SqlNode> getOperandList() {
    return operands;
  }

  @Override
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Calcite's signature.
  public <S extends SqlNode> S operand(int i) {
    return (S) operands.get(i);
  }

  @Override
  public int operandCount() {
    return operands.size();
  }

  @Override
  public void setOperand(int i, @Nullable SqlNode operand) {
    operands.set(i, requireNonNull(operand));
  }
}
