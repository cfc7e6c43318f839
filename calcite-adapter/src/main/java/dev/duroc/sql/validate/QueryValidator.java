package dev.duroc.sql.validate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.ArrayOperators;
import dev.duroc.sql.function.ScalarFunction;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.parse.DurocConformance;
import dev.duroc.sql.parse.QueryText;
import dev.duroc.sql.rewrite.RecursiveCtes;
import dev.duroc.sql.rewrite.SqlNodeFactory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.type.SqlTypeCoercionRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.AggregatingScope;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlMoniker;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Static;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Resolves the names of a query and checks its types, with PostgreSQL's rules of scope. */
public final class QueryValidator extends SqlValidatorImpl {
  private static final ImmutableSet<String> WITHOUT_PARENTHESES =
      ImmutableSet.of(
          "CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP");

  /** These need none either, but a file's header may well have the same words. */
  private static final ImmutableSet<String> UNLESS_COLUMNS =
      ImmutableSet.of("CURRENT_USER", "SESSION_USER", "CURRENT_CATALOG");

  private final RelationResolver tables;
  private final QueryText text;
  private final ValidationErrors errors;
  private final UsingJoinExpander usingJoinExpander;

  /** The SELECTs that are being validated, innermost first. */
  private final Deque<SqlSelect> selects = new ArrayDeque<>();

  private final RecursiveCtes recursions;

  /** The UNION of each recursive query, and its first half, with where the query is named. */
  private final Map<SqlNode, Span> recursiveParts = new HashMap<>();

  public QueryValidator(RelationResolver tables, QueryText text, RecursiveCtes recursions) {
    super(
        OperatorTable.INSTANCE,
        tables,
        tables.getTypeFactory(),
        SqlValidator.Config.DEFAULT
            .withConformance(DurocConformance.INSTANCE)
            .withIdentifierExpansion(true)
            .withDefaultNullCollation(NullCollation.HIGH)
            .withTypeCoercionRules(SqlTypeCoercionRule.lenientInstance())
            .withTypeCoercionFactory(SqlTypeCoercion::new));
    this.tables = tables;
    this.text = text;
    this.recursions = recursions;
    this.usingJoinExpander = new UsingJoinExpander(this, text);
    this.errors = new ValidationErrors(tables, text);
  }

  public SqlNode check(SqlNode query) {
    try {
      return validate(query);
    } catch (CalciteException e) {
      throw explain(e);
    }
  }

  @Override
  public void validateWithItem(SqlWithItem item) {
    if (item.recursive.booleanValue()) {
      SqlCall union = (SqlCall) RecursiveCtes.body(item);
      recursiveParts.put(union, text.span(item.name));
      recursiveParts.put(union.operand(0), text.span(item.name));
    }
    super.validateWithItem(item);
  }

  @Override
  protected void validateNamespace(SqlValidatorNamespace namespace, RelDataType targetRowType) {
    super.validateNamespace(namespace, targetRowType);
    Span query = recursiveParts.get(namespace.getNode());
    if (query != null) {
      namespace.setType(recursions.widen(query, namespace.getRowType()));
    }
  }

  /** Puts a complaint of Calcite's in the user's terms. */
  public DurocException explain(CalciteException complaint) {
    SqlSelect select = selects.peek();
    List<String> visible = new ArrayList<>();
    SelectScope scope = select == null ? null : getRawSelectScope(select);
    if (scope != null) {
      List<SqlMoniker> aliases = new ArrayList<>();
      scope.findAliases(aliases);
      aliases.forEach(alias -> visible.add(Util.last(alias.getFullyQualifiedNames())));
    }
    return errors.explain(complaint, select, visible).toException();
  }

  @Override
  protected void validateSelect(SqlSelect select, RelDataType targetRowType) {
    // A failure leaves the stack as it is, for explain.
    selects.push(select);
    super.validateSelect(select, targetRowType);
    selects.pop();
  }

  @Override
  protected void validateJoin(SqlJoin join, SqlValidatorScope scope) {
    if (!usingJoinExpander.hasSeen(join)) {
      SqlValidatorScope sides = getJoinScope(join);
      validateFrom(join.getLeft(), unknownType, sides);
      validateFrom(join.getRight(), unknownType, sides);
      usingJoinExpander.rewrite(join);
      super.validateJoin(join, scope);
    }
  }

  /** This is the first thing that Calcite does once it knows the columns of FROM. */
  @Override
  protected void validateWhereClause(SqlSelect select) {
    usingJoinExpander.rewrite(select);
    if (isAggregate(select)) {
      SelectScope scope = requireNonNull(getRawSelectScope(select));
      FunctionalDependencies.complete(scope, tables);
      OuterColumnReference.hideIn(select, scope, text);
    }
    super.validateWhereClause(select);
  }

  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode expression) {
    try {
      chooseConcatenation(expression, scope);
      if (expression.getKind() == SqlKind.CAST
          && SqlTypeUtil.isArray(deriveType(scope, ((SqlCall) expression).operand(0)))) {
        // Calcite fails on any but a cast to another array.
        RelDataType type =
            typeFactory.createTypeWithNullability(
                deriveType(scope, ((SqlCall) expression).operand(1)),
                deriveType(scope, ((SqlCall) expression).operand(0)).isNullable());
        setValidatedNodeType(expression, type);
        return type;
      }
      return isTotalOfIntervals(expression, scope)
          ? typeOfTotal((SqlCall) expression, scope)
          : super.deriveType(scope, expression);
    } catch (DurocException e) {
      throw e.orAt(text.span(expression));
    }
  }

  /** Calcite lets SUM and AVG take only numbers. */
  private boolean isTotalOfIntervals(SqlNode expression, SqlValidatorScope scope) {
    return expression.isA(EnumSet.of(SqlKind.SUM, SqlKind.AVG))
        && expression instanceof SqlCall total
        && total.operandCount() == 1
        && SqlTypeUtil.isInterval(deriveType(scope.getOperandScope(total), total.operand(0)));
  }

  private RelDataType typeOfTotal(SqlCall total, SqlValidatorScope scope) {
    RelDataType type = total.getOperator().inferReturnType(new SqlCallBinding(this, scope, total));
    setValidatedNodeType(total, type);
    return type;
  }

  /** Only the types of its sides tell whether {@code ||} joins text or arrays. */
  private void chooseConcatenation(SqlNode node, SqlValidatorScope scope) {
    if (node instanceof SqlBasicCall call
        && call.getOperator().getName().equals("||")
        && call.getOperandList().stream()
            .anyMatch(side -> SqlTypeUtil.isArray(deriveType(scope, side)))) {
      call.setOperator(ArrayOperators.CONCATENATE);
    }
  }

  /** A parameter that nothing gives a type is text. */
  @Override
  protected void inferUnknownTypes(RelDataType inferred, SqlValidatorScope scope, SqlNode node) {
    boolean free = node instanceof SqlDynamicParam && TypeFamily.of(inferred).isText();
    try {
      chooseConcatenation(node, scope);
      super.inferUnknownTypes(
          free ? typeFactory.createSqlType(SqlTypeName.VARCHAR) : inferred, scope, node);
    } catch (DurocException e) {
      throw e.orAt(text.span(node));
    }
  }

  @Override
  public @Nullable SqlCall makeNullaryCall(SqlIdentifier name) {
    String word = Util.last(name.names).toUpperCase(Locale.ROOT);
    boolean function =
        WITHOUT_PARENTHESES.contains(word) || (UNLESS_COLUMNS.contains(word) && !isColumn(word));
    return name.isSimple() && !name.isComponentQuoted(0) && function
        ? ScalarFunction.named(word).createCall(name.getParserPosition())
        : null;
  }

  private boolean isColumn(String name) {
    return tables.used().values().stream()
        .anyMatch(row -> row.getField(name, false, false) != null);
  }

  /** A bare name in ORDER BY may be an alias, but inside an expression a column comes first. */
  @Override
  protected void validateOrderList(SqlSelect select) {
    SqlNodeList keys = select.getOrderList();
    for (int i = 0; keys != null && i < keys.size(); i++) {
      if (SqlNodeFactory.sortedBy(keys.get(i)) instanceof SqlCall) {
        keys.set(i, preferringColumns(keys.get(i), select));
      }
    }
    // Calcite's check of DISTINCT's keys does not know an aggregate with a FILTER or an order
    // again.
    if (!select.isDistinct()
        || keys == null
        || !keys.stream().allMatch(key -> pointsAtAnItem(SqlNodeFactory.sortedBy(key), select))) {
      super.validateOrderList(select);
    }
  }

  private boolean pointsAtAnItem(SqlNode key, SqlSelect select) {
    List<SqlNode> items = select.getSelectList();
    return key instanceof SqlIdentifier name
        ? name.isSimple()
            && items.stream()
                    .filter(
                        item ->
                            item.getKind() == SqlKind.AS
                                && name.getSimple().equalsIgnoreCase(SqlValidatorUtil.alias(item)))
                    .count()
                == 1
        : IntStream.rangeClosed(1, items.size())
            .anyMatch(place -> key.toString().equals("" + place));
  }

  @Override
  protected void validateHavingClause(SqlSelect select) {
    SqlNode having = select.getHaving();
    if (having == null) {
      return;
    }
    select.setHaving(preferringColumns(having, select));
    if (!SqlUtil.containsCall(
        having,
        call ->
            call.isA(SqlKind.QUERY)
                && SqlUtil.containsCall(call, inner -> inner.getKind() == SqlKind.OVER))) {
      super.validateHavingClause(select);
      return;
    }
    // Calcite would take the subquery's window for one of HAVING's own.
    SqlNode test = expand(requireNonNull(select.getHaving()), getHavingScope(select));
    select.setHaving(test);
    ((AggregatingScope) getSelectScope(select)).checkAggregateExpr(test, true);
    test.validate(this, getSelectScope(select));
    if (!SqlTypeUtil.isBoolean(deriveType(getSelectScope(select), test))) {
      throw newValidationError(test, Static.RESOURCE.havingMustBeBoolean());
    }
  }

  /** Qualifies the names that are columns of the FROM clause, so that no alias can hide them. */
  private SqlNode preferringColumns(SqlNode expression, SqlSelect select) {
    SqlValidatorScope scope = getWhereScope(select);
    return ColumnReferenceReplacer.replace(
        expression,
        name -> {
          try {
            return scope.fullyQualify(name).identifier;
          } catch (CalciteContextException notOneColumn) {
            return name;
          }
        });
  }
}
