package dev.duroc.sql.dialect;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import dev.duroc.catalog.ColumnType;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.dialect.Collation;
import dev.duroc.sql.function.FunctionRegistry;
import dev.duroc.sql.function.SourcePosition;
import dev.duroc.sql.function.aggregate.ListAggregate;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sql.function.text.DialectTextFunctions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Makes an expression compare the collation keys of strings, in place of the strings. It also
 * evaluates a constant's key or pattern, so that a translation shows the result.
 */
final class CollatedExpressions extends RexShuttle {
  private static final String LEADING_SIGN = "^\\s*([-+]?";

  private final RexBuilder rex;
  private final Collation byDefault;
  private final boolean enabled;
  private final UnaryOperator<RelNode> plans;
  private final HashBasedTable<RelNode, Integer, Collation> explicitCollations =
      HashBasedTable.create();

  private final Map<RelNode, List<Optional<ColumnType>>> origins = new HashMap<>();

  /** The columns behind the fields that the current node's expressions refer to. */
  private List<Optional<ColumnType>> inputColumns = List.of();

  /**
   * Unless it is {@code enabled}, every comparison is by code point, including those that ask for a
   * key.
   */
  CollatedExpressions(
      RexBuilder rex, Collation byDefault, boolean enabled, UnaryOperator<RelNode> plans) {
    this.rex = rex;
    this.byDefault = byDefault;
    this.enabled = enabled;
    this.plans = plans;
  }

  /**
   * The collation in which values are compared: the one that a COLLATE among them names, or that of
   * a column among them, or the default.
   */
  Collation collationOf(List<? extends RexNode> values) {
    if (!enabled
        || !values.stream().allMatch(value -> SqlTypeUtil.isCharacter(value.getType()))
        || values.stream().anyMatch(value -> isCall(value, DialectTextFunctions.COLLATION_KEY))) {
      return Collation.BINARY;
    }
    return ownCollation(values).orElse(byDefault);
  }

  private Optional<Collation> ownCollation(List<? extends RexNode> values) {
    List<RexNode> plain = Lists.transform(values, SqlCasts::withoutWidening);
    return Stream.concat(
            plain.stream()
                .filter(value -> isCall(value, DialectTextFunctions.COLLATE))
                .map(value -> collationIn((RexCall) value)),
            plain.stream()
                .flatMap(value -> columnOf(value, inputColumns).map(ColumnType::collation).stream())
                .filter(declared -> declared != byDefault))
        .findFirst();
  }

  /** The collation of a field of a rewritten plan. */
  Collation collationOf(int field, RelNode plan) {
    return !enabled || !SqlTypeUtil.isCharacter(RelNodes.fields(plan).get(field).getType())
        ? Collation.BINARY
        : requireNonNullElse(explicitCollations.get(plan, field), byDefault);
  }

  private static Optional<ColumnType> columnOf(RexNode value, List<Optional<ColumnType>> columns) {
    return SqlCasts.withoutWidening(value) instanceof RexInputRef field
            && field.getIndex() < columns.size()
        ? columns.get(field.getIndex())
        : Optional.empty();
  }

  /** Records the columns that a rewritten plan's fields copy. */
  void declareColumns(RelNode plan, List<Optional<ColumnType>> columns) {
    origins.putIfAbsent(plan, columns);
    declare(plan, Lists.transform(columns, column -> column.map(ColumnType::collation)));
  }

  /** Records the collations of a rewritten plan's fields. */
  void declare(RelNode plan, List<Optional<Collation>> collations) {
    Ord.forEach(
        collations,
        (collation, field) ->
            collation.ifPresent(own -> explicitCollations.row(plan).putIfAbsent(field, own)));
  }

  /** What a field of a rewritten plan is sorted by. */
  RexNode sortKey(int field, RelNode plan) {
    RexNode value = RelNodes.fields(plan).get(field);
    return sortKey(
        value, collationOf(field, plan), columnOf(value, origins.getOrDefault(plan, List.of())));
  }

  /** An ENUM sorts by the place of its value among the members, and any other text by its key. */
  private RexNode sortKey(RexNode value, Collation collation, Optional<ColumnType> column) {
    List<String> members = column.map(ColumnType::members).orElse(ImmutableList.of());
    if (members.isEmpty()) {
      return key(value, collation);
    }
    List<RexNode> operands = new ArrayList<>();
    Ord.forEach(
        members,
        (member, place) -> {
          operands.add(
              rex.makeCall(
                  SqlStdOperatorTable.EQUALS,
                  key(value, collation),
                  key(rex.makeLiteral(member), collation)));
          operands.add(rex.makeExactLiteral(BigDecimal.valueOf(place + 1L)));
        });
    operands.add(rex.makeNullLiteral(operands.get(1).getType()));
    return rex.makeCall(SqlStdOperatorTable.CASE, operands);
  }

  /**
   * MySQL takes an ENUM's place for its number, and the macro that reads a number from text does
   * not.
   */
  private void refuseEnumAsNumber(RexCall call) {
    if (isCall(call, "REGEXP_EXTRACT")
        && String.valueOf(SqlCasts.constant(call.getOperands().get(1))).startsWith(LEADING_SIGN)
        && columnOf(call.getOperands().get(0), inputColumns)
            .filter(column -> !column.members().isEmpty())
            .isPresent()) {
      throw Diagnostic.unsupported("an ENUM as a number")
          .at(SourcePosition.of(call))
          .fix("write `FIELD(column, 'first', 'second')` for its place")
          .toException();
    }
  }

  /** Rewrites a node's expressions, and remembers which of its fields had a COLLATE. */
  RelNode rewrite(RelNode node, List<Optional<ColumnType>> ofInputs) {
    List<Optional<ColumnType>> outer = inputColumns;
    inputColumns = ofInputs;
    RelNode result = node.accept(this);
    inputColumns = outer;
    if (node instanceof Project project) {
      Ord.forEach(
          project.getProjects(),
          (value, field) -> {
            if (isCall(value, DialectTextFunctions.COLLATE)) {
              explicitCollations.put(result, field, collationOf(List.of(value)));
            }
          });
    }
    return result;
  }

  RexNode key(RexNode value, Collation collation) {
    if (collation == Collation.BINARY) {
      return value;
    } else if (SqlCasts.constant(value) instanceof String constant) {
      return rex.makeLiteral(collation.key(constant));
    }
    RelDataTypeFactory types = rex.getTypeFactory();
    return rex.makeCall(
        types.createTypeWithNullability(
            TypeFamily.TEXT.toType(types), value.getType().isNullable()),
        FunctionRegistry.named(DialectTextFunctions.COLLATION_KEY),
        List.of(value, rex.makeLiteral(collation.name())));
  }

  private RexNode key(RexNode value) {
    return key(value.accept(this), collationOf(List.of(value)));
  }

  @Override
  public RexNode visitCall(RexCall original) {
    refuseEnumAsNumber(original);
    if (original.isA(SqlKind.SEARCH)
        && collationOf(original.getOperands().subList(0, 1)) != Collation.BINARY) {
      return RexUtil.expandSearch(rex, null, original).accept(this);
    }
    RexCall call = (RexCall) super.visitCall(withExplicitCollation(original));
    List<RexNode> operands = call.getOperands();
    Subquery subquery = Subquery.of(call);
    if (subquery != null) {
      return subquery(call, subquery, original);
    } else if (call.isA(SqlKind.BINARY_COMPARISON)) {
      Collation collation = collationOf(original.getOperands());
      return collation == Collation.BINARY
          ? call
          : call.clone(
              call.getType(), Lists.transform(operands, operand -> key(operand, collation)));
    } else if (isCall(call, DialectTextFunctions.COLLATE)) {
      return rex.ensureType(call.getType(), operands.get(0), false);
    } else if (isCall(call, DialectTextFunctions.COLLATION_KEY)) {
      return enabled ? key(operands.get(0), collationIn(call)) : operands.get(0);
    }
    return isCall(call, DialectTextFunctions.WILDCARD_REGEX)
            && SqlCasts.constant(operands.get(0)) instanceof String pattern
            && SqlCasts.constant(operands.get(1)) instanceof String wildcards
        ? rex.makeLiteral(DialectTextFunctions.wildcardRegex(pattern, wildcards))
        : call;
  }

  /**
   * In a search such as LIKE, the collation of one operand replaces the keys that a macro gave to
   * all.
   */
  private RexCall withExplicitCollation(RexCall search) {
    List<RexNode> texts =
        Lists.transform(
            search.getOperands(),
            operand ->
                isCall(operand, DialectTextFunctions.COLLATION_KEY)
                    ? ((RexCall) operand).getOperands().get(0)
                    : operand);
    Optional<Collation> own = ownCollation(texts);
    if (texts.equals(search.getOperands()) || own.isEmpty() || !enabled) {
      return search;
    }
    Collation collation = own.get().inSearch();
    return search.clone(
        search.getType(),
        Lists.transform(
            texts, text -> SqlTypeUtil.isCharacter(text.getType()) ? key(text, collation) : text));
  }

  private RexNode subquery(RexCall call, Subquery subquery, RexCall original) {
    RelNode plan = plans.apply(subquery.plan());
    List<RexNode> operands = new ArrayList<>(call.getOperands());
    List<RexNode> fields = new ArrayList<>(RelNodes.fields(plan));
    for (int i = 0; i < subquery.compared(call).size(); i++) {
      RexNode compared = original.getOperands().get(i);
      Collation collation =
          ownCollation(List.of(compared)).isPresent()
                  || !SqlTypeUtil.isCharacter(compared.getType())
                  || isCall(compared, DialectTextFunctions.COLLATION_KEY)
              ? collationOf(List.of(compared))
              : collationOf(i, plan);
      operands.set(i, key(operands.get(i), collation));
      fields.set(i, key(fields.get(i), collation));
    }
    RelNode keys =
        fields.equals(RelNodes.fields(plan))
            ? plan
            : LogicalProject.create(
                plan, List.of(), fields, plan.getRowType().getFieldNames(), Set.of());
    return subquery.with(call, keys, operands);
  }

  @Override
  public RexNode visitOver(RexOver over) {
    RexWindow window = over.getWindow();
    List<RexNode> operands = new ArrayList<>(apply(over.getOperands()));
    SqlAggFunction function = over.getAggOperator();
    boolean collated =
        !operands.isEmpty() && collationOf(over.getOperands().subList(0, 1)) != Collation.BINARY;
    if (collated && over.isA(EnumSet.of(SqlKind.MIN, SqlKind.MAX))) {
      function = ListAggregate.valueOf(over.getKind() + "_BY").operator();
      operands.add(key(over.getOperands().get(0)));
    }
    return RexTrees.withWindow(
        over,
        function,
        operands,
        Lists.transform(window.partitionKeys, this::key),
        window.orderKeys.stream()
            .map(
                each ->
                    new RexFieldCollation(
                        sortKey(
                            each.left.accept(this),
                            collationOf(List.of(each.left)),
                            columnOf(each.left, inputColumns)),
                        each.right))
            .collect(toImmutableList()),
        rex);
  }

  private static Collation collationIn(RexCall call) {
    return Collation.valueOf(String.valueOf(SqlCasts.constant(call.getOperands().get(1))));
  }

  private static boolean isCall(RexNode node, String function) {
    return node instanceof RexCall call && call.getOperator().getName().equals(function);
  }
}
