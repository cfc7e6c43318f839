package dev.duroc.sql;

import com.google.common.collect.Lists;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.RecursiveUnion;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.Subquery;
import dev.duroc.catalog.ColumnType;
import dev.duroc.sql.function.SourcePosition;
import dev.duroc.sql.function.WholeRow;
import dev.duroc.sql.function.cast.SqlCasts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.Ord;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Traces values back to the columns, casts and calls that decide their {@link PrintedForm}. */
public final class PrintedForms {
  private static final PrintedForm PLAIN = PrintedForm.Simple.PLAIN;
  private static final JavaMethodOperator MARK =
      JavaMethodOperator.of("RETYPE", PrintedValues.class, "unpad");
  private static final Pattern SELECTING =
      Pattern.compile(
          "MIN|MAX|ANY_VALUE|MODE|PERCENTILE_DISC|(MIN|MAX)_BY|LAG|LEAD|(FIRST|LAST|NTH)_VALUE");
  private static final Pattern COLLECTING = Pattern.compile("ARRAY_AGG|COLLECT_LIST");
  private static final Pattern CHOOSING =
      Pattern.compile("CASE|COALESCE|IFNULL|NVL|GREATEST|LEAST");

  private final Map<RelNode, List<PrintedForm>> traced = new HashMap<>();
  private final Map<CorrelationId, RelNode> correlated = new HashMap<>();

  /** The forms of the outer values of the subquery that is being traced. */
  private List<PrintedForm> outer = List.of();

  /** Says what forms the leading fields of some rows have, for a query that reads them. */
  public static RelNode marked(RelNode rows, List<PrintedForm> forms) {
    List<RexNode> fields = new ArrayList<>(RelNodes.fields(rows));
    Ord.forEach(
        forms,
        (form, i) -> fields.set(i, marked(fields.get(i), form, rows.getCluster().getRexBuilder())));
    return fields.equals(RelNodes.fields(rows))
        ? rows
        : RelNodes.project(rows, fields, rows.getRowType());
  }

  static RexNode marked(RexNode value, PrintedForm form, RexBuilder rex) {
    return form == PLAIN ? value : MARK.binding(form).call(rex, value.getType(), List.of(value));
  }

  /** The form of each field. */
  public List<PrintedForm> of(RelNode node) {
    List<PrintedForm> fields = traced.get(node);
    if (fields == null) {
      enter(node);
      fields =
          Stream.concat(leading(node).stream(), Stream.generate(() -> PLAIN))
              .limit(RelNodes.width(node))
              .toList();
      traced.put(node, fields);
    }
    return fields;
  }

  /** Must be called for a node before its inputs are traced. */
  void enter(RelNode node) {
    if (node instanceof Correlate lateral) {
      correlated.put(lateral.getCorrelationId(), lateral.getLeft());
    }
  }

  /** Runs an action on the plan of a subquery, whose outer values then have their forms. */
  <T> T inside(RexCall call, List<PrintedForm> fields, Function<RelNode, T> action) {
    Subquery subquery = (Subquery) call.getOperator();
    List<PrintedForm> enclosing = outer;
    outer = all(subquery.outerValues(call), fields);
    T result = action.apply(subquery.plan());
    outer = enclosing;
    return result;
  }

  /** The form of each field that a node's expressions can refer to. */
  List<PrintedForm> ofInputs(RelNode node) {
    return node.getInputs().stream().flatMap(input -> of(input).stream()).toList();
  }

  /** The form of an expression, given those of the fields that it can refer to. */
  PrintedForm of(RexNode value, List<PrintedForm> fields) {
    if (!canHaveForm(value.getType())) {
      return PLAIN;
    } else if (value instanceof RexInputRef field) {
      return fields.get(field.getIndex());
    } else if (value instanceof RexFieldAccess access) {
      return of(access.getReferenceExpr(), fields).part(access.getField().getIndex());
    } else if (value instanceof RexCorrelVariable row && correlated.containsKey(row.id)) {
      return PrintedForm.rowOf(of(correlated.get(row.id)));
    }
    return value instanceof RexCall call ? ofCall(call, fields) : PLAIN;
  }

  /** Whether a call returns one of its operands, as CASE and COALESCE do. */
  static boolean chooses(RexCall call) {
    return CHOOSING.matcher(call.getOperator().getName()).matches();
  }

  /** Whether a call is a cast that Duroc added, to bring values to one type. */
  static boolean widens(RexCall call) {
    return call.isA(SqlKind.CAST)
        && !SourcePosition.isWrittenCast(call)
        && SqlTypeUtil.isCharacter(call.getType())
            == SqlTypeUtil.isCharacter(call.getOperands().get(0).getType());
  }

  static boolean hasLength(RelDataType type) {
    return SqlTypeUtil.isCharacter(type)
        && type.getPrecision() != RelDataType.PRECISION_NOT_SPECIFIED;
  }

  private static boolean canHaveForm(RelDataType type) {
    return SqlTypeUtil.isCharacter(type)
        || type.isStruct()
        || type.getComponentType() != null
        || type.getSqlTypeName() == SqlTypeName.TIME;
  }

  private PrintedForm ofCall(RexCall call, List<PrintedForm> fields) {
    List<RexNode> operands = call.getOperands();
    String name = call.getOperator().getName();
    Subquery subquery = Subquery.of(call);
    int outerValue = Subquery.Outer.indexOf(call);
    if (subquery != null) {
      PrintedForm first = inside(call, fields, this::of).get(0);
      return subquery.form() == Subquery.Form.ARRAY ? PrintedForm.arrayOf(first) : first;
    } else if (outerValue >= 0) {
      return outerValue < outer.size() ? outer.get(outerValue) : PLAIN;
    } else if (MARK.isCalledBy(call)) {
      return (PrintedForm) ((JavaMethodOperator) call.getOperator()).boundConstants().get(0);
    } else if (name.equals("CURRENT_TIME")) {
      return PrintedForm.Simple.ZONED_TIME;
    } else if (operands.isEmpty()) {
      return PLAIN;
    } else if (chooses(call)) {
      return common(choices(call), fields);
    } else if (name.matches("LAG|LEAD") && operands.size() == 3) {
      return common(List.of(operands.get(0), operands.get(2)), fields);
    } else if (widens(call) || SELECTING.matcher(name).matches()) {
      return of(operands.get(0), fields);
    } else if (COLLECTING.matcher(name).matches()) {
      return PrintedForm.arrayOf(of(operands.get(0), fields));
    } else if (call.isA(SqlKind.ROW)) {
      return PrintedForm.rowOf(all(operands, fields));
    } else if (call.getOperator().equals(WholeRow.FUNCTION)) {
      return PrintedForm.rowOf(all(Util.quotientList(Util.skip(operands), 2, 1), fields));
    }
    return switch (name) {
      // A cast to CHAR is a cast to VARCHAR that is then trimmed.
      case "RTRIM" ->
          hasLength(call.getType())
              ? new PrintedForm.Padded(call.getType().getPrecision())
              : SourcePosition.isWrittenCast(call) ? of(operands.get(0), fields) : PLAIN;
      // PostgreSQL compares a CHAR with TEXT as TEXT, which is then the type of the result.
      case "NULLIF" -> isText(operands.get(1)) ? PLAIN : of(operands.get(0), fields);
      case "ARRAY" -> PrintedForm.arrayOf(common(operands, fields));
      case "ITEM", "EACH" ->
          operands.get(0).getType().isStruct() ? PLAIN : of(operands.get(0), fields).part(0);
      case "+", "-" ->
          all(operands, fields).contains(PrintedForm.Simple.ZONED_TIME)
              ? PrintedForm.Simple.ZONED_TIME
              : PLAIN;
      default -> call.getType().getComponentType() != null ? ofArrayFunction(call, fields) : PLAIN;
    };
  }

  /** A function of arrays returns their elements, and any others that it adds. */
  private PrintedForm ofArrayFunction(RexCall call, List<PrintedForm> fields) {
    boolean adds = call.getOperator().getName().matches("ARRAY( \\|\\||_APPEND|_PREPEND|_REPLACE)");
    List<PrintedForm> elements =
        call.getOperands().stream()
            .filter(operand -> adds || operand.getType().getComponentType() != null)
            .map(
                operand ->
                    operand.getType().getComponentType() == null
                        ? of(operand, fields)
                        : of(operand, fields).part(0))
            .distinct()
            .toList();
    return PrintedForm.arrayOf(
        elements.size() > 1 ? PrintedForm.Simple.MIXED : elements.stream().findAny().orElse(PLAIN));
  }

  /** The operands that a call may return, in the order in which PostgreSQL looks at their types. */
  private static List<RexNode> choices(RexCall call) {
    List<RexNode> operands = call.getOperands();
    if (!call.isA(SqlKind.CASE)) {
      return operands;
    }
    List<RexNode> results = Lists.newArrayList(Util.last(operands));
    results.addAll(Util.quotientList(operands, 2, 1));
    return results;
  }

  private PrintedForm common(List<RexNode> values, List<PrintedForm> fields) {
    return common(
        values.stream().map(value -> new Choice(of(value, fields), literalIn(value))).toList());
  }

  /** One of several values that are brought to one type. A literal has no type of its own. */
  private record Choice(PrintedForm form, @Nullable RexLiteral literal) {
    boolean fits(PrintedForm other) {
      return literal == null
          ? form.equals(other)
          : !(other instanceof PrintedForm.Padded padded)
              || !(SqlCasts.constant(literal) instanceof String text)
              || text.codePointCount(0, text.length()) == padded.width();
    }
  }

  /** The first value that has a type decides whether the result is a CHAR. Each keeps its width. */
  private static PrintedForm common(List<Choice> choices) {
    PrintedForm first =
        choices.stream()
            .filter(choice -> choice.literal() == null)
            .map(Choice::form)
            .findFirst()
            .orElse(PLAIN);
    if (choices.stream().anyMatch(choice -> choice.form() == PrintedForm.Simple.ZONED_TIME)) {
      return PrintedForm.Simple.ZONED_TIME;
    }
    return first == PLAIN || choices.stream().allMatch(choice -> choice.fits(first))
        ? first
        : PrintedForm.Simple.MIXED;
  }

  private static @Nullable RexLiteral literalIn(RexNode value) {
    return value instanceof RexCall cast
            && cast.isA(SqlKind.CAST)
            && !SourcePosition.isWrittenCast(cast)
        ? literalIn(cast.getOperands().get(0))
        : value instanceof RexLiteral literal ? literal : null;
  }

  private static boolean isText(RexNode value) {
    if (value instanceof RexCall cast && widens(cast)) {
      return isText(cast.getOperands().get(0));
    }
    return literalIn(value) == null
        && SqlTypeUtil.isCharacter(value.getType())
        && !hasLength(value.getType());
  }

  private List<PrintedForm> all(List<RexNode> values, List<PrintedForm> fields) {
    return values.stream().map(value -> of(value, fields)).toList();
  }

  private List<PrintedForm> leading(RelNode node) {
    List<PrintedForm> inputs = ofInputs(node);
    if (node instanceof FileScan scan) {
      return Lists.transform(
          scan.columns(),
          column -> column.parser() instanceof ColumnType type ? PrintedForm.of(type) : PLAIN);
    } else if (node instanceof Project project) {
      return all(project.getProjects(), inputs);
    } else if (node instanceof Aggregate aggregate) {
      return RelNodes.concat(
          Lists.transform(aggregate.getGroupSet().asList(), inputs::get),
          Lists.transform(aggregate.getAggCallList(), call -> of(call, inputs)));
    } else if (node instanceof Union) {
      return IntStream.range(0, RelNodes.width(node))
          .mapToObj(
              field -> common(Lists.transform(node.getInputs(), input -> choice(input, field))))
          .toList();
    }
    return node instanceof Join
            || node instanceof Correlate
            || node instanceof Filter
            || node instanceof Sort
            || node instanceof SetOp
            || node instanceof RecursiveUnion
        ? inputs
        : List.of();
  }

  private static PrintedForm of(AggregateCall call, List<PrintedForm> inputs) {
    if (COLLECTING.matcher(call.getAggregation().getName()).matches()) {
      return PrintedForm.arrayOf(inputs.get(call.getArgList().get(0)));
    }
    PrintedForm value =
        SELECTING.matcher(call.getAggregation().getName()).matches()
            ? inputs.get(call.getArgList().get(0))
            : PLAIN;
    // PERCENTILE_DISC gives an array for an array of fractions.
    return value instanceof PrintedForm.Padded && call.getType().getComponentType() != null
        ? PrintedForm.arrayOf(value)
        : value;
  }

  private Choice choice(RelNode input, int field) {
    RexNode value =
        input instanceof Project project
            ? project.getProjects().get(field)
            : input instanceof Values values && values.getTuples().size() == 1
                ? values.getTuples().get(0).get(field)
                : null;
    return new Choice(of(input).get(field), value == null ? null : literalIn(value));
  }
}
