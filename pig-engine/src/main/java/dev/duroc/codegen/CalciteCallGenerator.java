package dev.duroc.codegen;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Primitives;
import dev.duroc.algebra.ExtendedTypes;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.runtime.TaskDataContext;
import dev.duroc.sql.function.SourcePosition;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sqltype.BinaryType;
import dev.duroc.sqltype.TypeNames;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.adapter.enumerable.EnumUtils;
import org.apache.calcite.adapter.enumerable.RexToLixTranslator;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexProgramBuilder;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/** Generates a call of one of the few functions for which Duroc uses Calcite's own code. */
final class CalciteCallGenerator {
  /**
   * The functions that depend only on their arguments and have no other meaning in PostgreSQL.
   * Calcite's other functions are rejected.
   */
  private static final Pattern ALLOWED =
      Pattern.compile(
          "JSON_(VALUE|QUERY|EXISTS|TYPE|DEPTH|LENGTH|KEYS|PRETTY|REMOVE|INSERT|REPLACE|SET)"
              + "|FORMAT JSON|IS (NOT )?JSON .*|SOUNDEX|DIFFERENCE|BIT(AND|OR|XOR|NOT|_?COUNT)"
              + "|TO_BASE64|BASE64|COTH|SECH?|CSCH?");

  private CalciteCallGenerator() {}

  static GeneratedValue generate(RexCall call, ExpressionCompiler compiler, CodeBlock block) {
    if (!ALLOWED.matcher(call.getOperator().getName()).matches()) {
      throw unsupported(call);
    }
    RexBuilder builder = compiler.rexBuilder();
    JavaTypeFactory types = (JavaTypeFactory) builder.getTypeFactory();
    RelDataTypeFactory.Builder inputType = types.builder();
    List<RexNode> references = new ArrayList<>();
    List<Expression> inputs = new ArrayList<>();
    for (int i = 0; i < call.operandCount(); i++) {
      RexNode operand = call.getOperands().get(i);
      if (operand instanceof RexLiteral) {
        references.add(operand);
        continue;
      }
      if (BinaryType.BYTEA.matches(operand.getType())) {
        throw unsupported(call);
      } else if (ExtendedTypes.isExtended(operand.getType())) {
        operand =
            SqlCasts.implement(
                builder, operand, TypeFamily.TEXT.toType(types), SourcePosition.of(call));
      }
      RelDataType type = types.createTypeWithNullability(operand.getType(), true);
      references.add(new RexInputRef(inputs.size(), type));
      inputType.add("operand" + i, type);
      inputs.add(
          compiler
              .compile(operand, block)
              .as(Primitives.wrap(scalarClass(call, type)), block)
              .content());
    }
    RexProgramBuilder program = new RexProgramBuilder(inputType.build(), builder);
    RelDataType resultType = types.createTypeWithNullability(call.getType(), true);
    program.addProject(call.clone(resultType, references), "result");

    ParameterExpression result = block.code().newVariable(Object.class);
    Expression context = block.code().newObject(TaskDataContext.class, ClassBuilder.TASK);
    BlockBuilder statements = new BlockBuilder();
    Expression value;
    try {
      value =
          RexToLixTranslator.translateProjects(
                  program.getProgram(false),
                  types,
                  SqlConformanceEnum.BABEL,
                  statements,
                  null,
                  null,
                  context,
                  (unused, index, storage) -> inputs.get(index),
                  null)
              .get(0);
    } catch (RuntimeException e) {
      throw unsupported(call);
    }
    Expression boxed = EnumUtils.convert(value, Primitives.wrap(scalarClass(call, resultType)));
    statements.add(Expressions.statement(Expressions.assign(result, boxed)));
    Expression name = block.code().constant(String.class, call.getOperator().getName());
    block
        .catching(
            RuntimeException.class,
            e -> Expressions.call(TaskDataContext.class, "failure", name, e))
        .addUnsplittable(statements.toBlock());
    return GeneratedValue.ofObject(result);
  }

  /**
   * Returns the Java class of a scalar type. Calcite represents numbers and strings as Duroc does.
   * Datetimes are rejected, because Calcite would write them into JSON as numbers.
   */
  private static Class<?> scalarClass(RexCall call, RelDataType type) {
    if (SqlTypeUtil.isDatetime(type)) {
      throw unsupported(call);
    }
    return switch (PhysicalType.of(type)) {
      case BOOLEAN, INT, LONG, FLOAT, DOUBLE, TEXT, DECIMAL -> ExpressionCompiler.classOf(type);
      default -> throw unsupported(call);
    };
  }

  private static DurocException unsupported(RexCall call) {
    String types =
        call.getOperands().stream().map(o -> TypeNames.of(o.getType())).collect(joining(", "));
    return Diagnostic.unsupported("`%s(%s)`".formatted(call.getOperator().getName(), types))
        .at(SourcePosition.of(call))
        .toException();
  }
}
