package dev.duroc.sql.validate;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.FileScan;
import dev.duroc.diagnostic.Cancellation;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Feature;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sql.macro.DeferredMacro;
import dev.duroc.sql.macro.MacroExpander;
import dev.duroc.sql.rewrite.RecursiveCtes;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.TypeSyntax;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.CalciteException;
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
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.AggregatingScope;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlMoniker;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Static;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Resolves the names in a query and checks its types, using PostgreSQL's scoping rules. */
public final class QueryValidator extends SqlValidatorImpl implements TypeSyntax.Resolver {
  private final RelationResolver tables;
  private final ParsedSql parsed;
  private final ValidationErrors errors;
  private final MacroResolver macros;
  private final UsingJoinExpander usingJoinExpander;

  /** The SELECTs that are being validated, innermost first. */
  private final Deque<SqlSelect> selects = new ArrayDeque<>();

  private final RecursiveCtes recursions;
  private final ElementAliases elementAliases = new ElementAliases();
  private final NavigableMap<Integer, RelDataType> parameterTypes = new TreeMap<>();

  /**
   * Maps each recursive query's UNION, and its non-recursive branch, to the span of the query's
   * name.
   */
  private final Map<SqlNode, Span> recursiveParts = new HashMap<>();

  public QueryValidator(
      RelationResolver tables,
      ParsedSql parsed,
      RecursiveCtes recursions,
      MacroExpander expander,
      Predicate<Feature> features) {
    super(
        OperatorTable.INSTANCE,
        tables,
        tables.getTypeFactory(),
        SqlValidator.Config.DEFAULT
            .withConformance(DurocConformance.INSTANCE)
            .withIdentifierExpansion(true)
            .withDefaultNullCollation(NullCollation.HIGH)
            .withTypeCoercionRules(SqlTypeCoercion.CASTS)
            .withTypeCoercionFactory(
                (types, validator) ->
                    new SqlTypeCoercion(
                        types, validator, features.test(Feature.MIXED_TYPES_ARE_TEXT))));
    this.macros = new MacroResolver(this, expander, features);
    this.tables = tables;
    this.parsed = parsed;
    this.recursions = recursions;
    this.usingJoinExpander = new UsingJoinExpander(this, parsed);
    this.errors = new ValidationErrors(tables, parsed);
  }

  public SqlNode check(SqlNode query) {
    try {
      return validate(query);
    } catch (CalciteException e) {
      throw explain(e);
    }
  }

  @Override
  public RelDataType resolve(TypeSyntax written) {
    return TypeResolver.resolve(written, typeFactory);
  }

  /** Returns the typed expression that a deferred macro stands for. */
  public SqlNode expansionOf(SqlNode macro, SqlValidatorScope scope) {
    SqlNode expansion = macros.expanded(macro, scope);
    if (getValidatedNodeTypeIfKnown(macro) == null) {
      inferUnknownTypes(deriveType(scope, macro), scope, expansion);
    }
    return expansion;
  }

  /** The type of each parameter. One that the query does not use is a string. */
  public List<RelDataType> parameterTypes() {
    int count = parameterTypes.isEmpty() ? 0 : parameterTypes.lastKey() + 1;
    return IntStream.range(0, count)
        .mapToObj(
            i -> parameterTypes.getOrDefault(i, typeFactory.createSqlType(SqlTypeName.VARCHAR)))
        .toList();
  }

  @Override
  @SuppressWarnings("NullAway") // Calcite's method returns null for null.
  protected @Nullable SqlNode performUnconditionalRewrites(
      @Nullable SqlNode node, boolean underFrom) {
    Cancellation.check();
    SqlNode rewritten = super.performUnconditionalRewrites(node, underFrom);
    if (rewritten instanceof SqlJoin join) {
      NestedLateralJoins.mark(join);
    }
    return rewritten == null ? null : TableAlias.wrap(rewritten);
  }

  @Override
  public void validateWithItem(SqlWithItem item) {
    if (item.columnList != null && !item.recursive.booleanValue()) {
      TableAlias.complete(
          item.columnList, requireNonNull(getNamespace(item.query)).getRowType().getFieldNames());
    }
    if (item.recursive.booleanValue()) {
      SqlCall union = (SqlCall) RecursiveCtes.body(item);
      recursiveParts.put(union, parsed.span(item.name));
      recursiveParts.put(union.operand(0), parsed.span(item.name));
    }
    super.validateWithItem(item);
  }

  @Override
  protected void validateNamespace(SqlValidatorNamespace namespace, RelDataType targetRowType) {
    completeAlias(namespace.getNode());
    super.validateNamespace(namespace, targetRowType);
    Span query = recursiveParts.get(namespace.getNode());
    if (query != null) {
      namespace.setType(recursions.widen(query, namespace.getRowType()));
    }
  }

  @Override
  protected void validateFrom(SqlNode table, RelDataType targetRowType, SqlValidatorScope scope) {
    if (SqlUtil.stripAs(table) instanceof SqlCall unnest && unnest.getKind() == SqlKind.UNNEST) {
      usingJoinExpander.rewriteOperands(unnest, getJoinScope(unnest));
    }
    Cancellation.check();
    completeAlias(table);
    ((PrefixNameMatcher) tables.nameMatcher()).forgetFields();
    super.validateFrom(table, targetRowType, scope);
  }

  @Override
  public void validateCall(SqlCall call, SqlValidatorScope scope) {
    if (call.getKind() == SqlKind.UNNEST) {
      elementAliases.qualify(call, scope);
      WholeRowExpander rows = new WholeRowExpander(scope, parsed);
      for (int i = 0; i < call.operandCount(); i++) {
        call.setOperand(i, rows.expand(call.operand(i)));
      }
    } else if (call.getKind() == SqlKind.FILTER
        && call.operand(0) instanceof SqlCall ordered
        && ordered.getKind() == SqlKind.WITHIN_GROUP) {
      // Calcite does not derive the types of an aggregate's sort keys if it has a FILTER.
      ordered.<SqlNodeList>operand(1).forEach(key -> deriveType(scope, key));
    }
    super.validateCall(call, scope);
  }

  @Override
  protected void validateValues(
      SqlCall values, RelDataType targetRowType, SqlValidatorScope scope) {
    values.getOperandList().forEach(row -> usingJoinExpander.rewriteOperands((SqlCall) row, scope));
    ((SqlTypeCoercion) getTypeCoercion()).coerceValues(scope, values);
    super.validateValues(values, targetRowType, scope);
  }

  @Override
  public void validateWindow(SqlNode windowOrId, SqlValidatorScope scope, @Nullable SqlCall call) {
    if (windowOrId instanceof SqlWindow window) {
      TypeResolver.castFrameOffsets(window, scope, parsed);
    }
    super.validateWindow(windowOrId, scope, call);
  }

  private void completeAlias(@Nullable SqlNode table) {
    if (table instanceof TableAlias alias) {
      elementAliases.register(alias);
      alias.complete(requireNonNull(getNamespace(alias.operand(0))).getRowType().getFieldNames());
    }
  }

  /** Translates a Calcite validation error into a user-facing one. */
  public DurocException explain(CalciteException error) {
    SqlSelect select = selects.peek();
    List<String> visible = new ArrayList<>();
    SelectScope scope = select == null ? null : getRawSelectScope(select);
    if (scope != null) {
      List<SqlMoniker> aliases = new ArrayList<>();
      scope.findAliases(aliases);
      aliases.forEach(alias -> visible.add(Util.last(alias.getFullyQualifiedNames())));
    }
    return errors.explain(error, select, visible).toException();
  }

  @Override
  protected void validateSelect(SqlSelect select, RelDataType targetRowType) {
    // A failure leaves the stack intact, for explain() to use.
    selects.push(select);
    super.validateSelect(select, targetRowType);
    selects.pop();
    for (SqlNode count : Arrays.asList(select.getOffset(), select.getFetch())) {
      if (count instanceof SqlDynamicParam parameter) {
        parameterTypes.putIfAbsent(
            parameter.getIndex(), typeFactory.createSqlType(SqlTypeName.BIGINT));
      }
    }
  }

  @Override
  protected void validateJoin(SqlJoin join, SqlValidatorScope scope) {
    if (!usingJoinExpander.hasSeen(join)) {
      NestedLateralJoins.unmark(join);
      SqlValidatorScope sides = getJoinScope(join);
      validateFrom(join.getLeft(), unknownType, sides);
      validateFrom(join.getRight(), unknownType, sides);
      elementAliases.qualify(join.getCondition(), sides);
      usingJoinExpander.rewrite(join);
      if (join.getCondition() instanceof SqlCall condition) {
        join.setOperand(
            5,
            new WholeRowExpander(sides, parsed)
                .expand(
                    new ExactNameResolver((ListScope) sides)
                        .qualify(new LenientNames(sides, parsed).resolve(condition, null))));
      }
      super.validateJoin(join, scope);
    }
  }

  /**
   * Also applies the rewrites that need the columns of FROM, because this is Calcite's first step
   * once it knows them.
   */
  @Override
  protected void validateWhereClause(SqlSelect select) {
    ColumnLimit.check(requireNonNull(getRawSelectScope(select)), tables, parsed);
    elementAliases.qualify(select, getWhereScope(select));
    usingJoinExpander.rewrite(select);
    new LenientNames(getWhereScope(select), parsed).rewrite(select);
    new ExactNameResolver(requireNonNull(getRawSelectScope(select))).rewrite(select);
    new WholeRowExpander(getWhereScope(select), parsed).rewrite(select);
    if (selects.size() > 1) {
      OuterColumnReference.refuseOuterAggregates(
          select, requireNonNull(getRawSelectScope(select)), parsed);
    }
    if (isAggregate(select)) {
      SelectScope scope = requireNonNull(getRawSelectScope(select));
      FunctionalDependencies.complete(scope, tables);
      if (parsed.span().dialect().has(Feature.BARE_COLUMNS)) {
        BareColumns.aggregate(scope, parsed.span().dialect());
      }
      OuterColumnReference.wrapOuterColumns(select, scope, parsed);
    }
    super.validateWhereClause(select);
  }

  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode expression) {
    Cancellation.check();
    try {
      if (DeferredMacro.isCalledBy(expression)) {
        RelDataType type = deriveType(scope, macros.expanded(expression, scope));
        macros.checkSize(expression, parsed.span(expression));
        setValidatedNodeType(expression, type);
        return type;
      }
      macros.convertCompared(expression, scope);
      new ContainerCallResolver(this, scope).resolve(expression);
      ComparedParameters.widen(expression, scope, parsed);
      if (expression.getKind() == SqlKind.CAST
          && SqlCasts.isUnknownToCalcite(deriveType(scope, ((SqlCall) expression).operand(0)))) {
        RelDataType type =
            typeFactory.createTypeWithNullability(
                deriveType(scope, ((SqlCall) expression).operand(1)),
                deriveType(scope, ((SqlCall) expression).operand(0)).isNullable());
        setValidatedNodeType(expression, type);
        return type;
      }
      return isIntervalSumOrAvg(expression, scope)
          ? deriveSumOrAvgType((SqlCall) expression, scope)
          : super.deriveType(scope, expression);
    } catch (DurocException e) {
      throw e.orAt(parsed.span(expression));
    }
  }

  /**
   * Whether this is SUM or AVG of intervals, which Calcite rejects because it accepts only numbers.
   */
  private boolean isIntervalSumOrAvg(SqlNode expression, SqlValidatorScope scope) {
    return expression.isA(EnumSet.of(SqlKind.SUM, SqlKind.AVG))
        && expression instanceof SqlCall aggregate
        && aggregate.operandCount() == 1
        && SqlTypeUtil.isInterval(
            deriveType(scope.getOperandScope(aggregate), aggregate.operand(0)));
  }

  private RelDataType deriveSumOrAvgType(SqlCall aggregate, SqlValidatorScope scope) {
    RelDataType type =
        aggregate.getOperator().inferReturnType(new SqlCallBinding(this, scope, aggregate));
    setValidatedNodeType(aggregate, type);
    return type;
  }

  /**
   * A parameter whose type cannot be inferred is a string. One that occurs several times has the
   * type that is inferred first.
   */
  @Override
  protected void inferUnknownTypes(RelDataType inferred, SqlValidatorScope scope, SqlNode node) {
    Cancellation.check();
    try {
      if (DeferredMacro.isCalledBy(node)) {
        inferUnknownTypes(inferred, scope, macros.expanded(node, scope));
        return;
      }
      macros.convertCompared(node, scope);
      new ContainerCallResolver(this, scope).resolve(node);
      ComparedParameters.widen(node, scope, parsed);
      if (node instanceof SqlDynamicParam parameter) {
        RelDataType type =
            TypeFamily.of(inferred).isText()
                ? typeFactory.createSqlType(SqlTypeName.VARCHAR)
                : inferred;
        super.inferUnknownTypes(
            parameterTypes.getOrDefault(parameter.getIndex(), type), scope, node);
        parameterTypes.put(parameter.getIndex(), getValidatedNodeType(node));
      } else {
        super.inferUnknownTypes(inferred, scope, node);
      }
    } catch (DurocException e) {
      throw e.orAt(parsed.span(node));
    }
  }

  @Override
  public @Nullable SqlCall makeNullaryCall(SqlIdentifier name) {
    return NiladicFunctions.call(name, tables);
  }

  @Override
  protected void validateOrderList(SqlSelect select) {
    SelectAliases aliases = new SelectAliases(select, getWhereScope(select));
    aliases.qualifySortKeys();
    // Calcite's check of DISTINCT's sort keys does not recognise an aggregate that has a FILTER or
    // an ordering.
    if (!select.isDistinct() || !aliases.areAllSortKeys()) {
      super.validateOrderList(select);
    }
  }

  @Override
  protected void validateHavingClause(SqlSelect select) {
    SqlNode having = select.getHaving();
    if (having == null) {
      return;
    }
    select.setHaving(new SelectAliases(select, getWhereScope(select)).qualifyColumns(having));
    if (!SqlUtil.containsCall(
        having,
        call ->
            call.isA(SqlKind.QUERY)
                && SqlUtil.containsCall(call, inner -> inner.getKind() == SqlKind.OVER))) {
      super.validateHavingClause(select);
      return;
    }
    // Calcite would mistake the subquery's window function for one in HAVING itself.
    SqlNode condition = expand(requireNonNull(select.getHaving()), getHavingScope(select));
    select.setHaving(condition);
    ((AggregatingScope) getSelectScope(select)).checkAggregateExpr(condition, true);
    condition.validate(this, getSelectScope(select));
    if (!SqlTypeUtil.isBoolean(deriveType(getSelectScope(select), condition))) {
      throw newValidationError(condition, Static.RESOURCE.havingMustBeBoolean());
    }
  }

  @Override
  protected void validateQualifyClause(SqlSelect select) {
    Optional.ofNullable(select.getQualify())
        .map(new SelectAliases(select, getWhereScope(select))::qualifyColumns)
        .ifPresent(select::setQualify);
    super.validateQualifyClause(select);
  }

  /** Is called for each column of a star, which leaves out the name of a table's file. */
  @Override
  protected void addToSelectList(
      List<SqlNode> list,
      Set<String> aliases,
      List<Map.Entry<String, RelDataType>> fields,
      SqlNode column,
      SelectScope scope,
      boolean includeSystemVars) {
    if (!(column instanceof SqlIdentifier name
        && Util.last(name.names).equals(FileScan.FILE_NAME_COLUMN)
        && requireNonNull(scope.fullyQualify(name).namespace).getTable() != null)) {
      super.addToSelectList(list, aliases, fields, column, scope, includeSystemVars);
    }
  }
}
