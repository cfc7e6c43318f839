package dev.duroc.sql.function.aggregate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multimaps;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.help.FunctionCategory;
import dev.duroc.help.FunctionDoc;
import dev.duroc.sqltype.BinaryType;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.util.Optionality;

/**
 * An aggregate function that Calcite does not have. The optimiser reduces it to simpler aggregates.
 */
public final class ReducibleAggregate extends SqlAggFunction {
  /** The name, type rule and help of one function. */
  public sealed interface Definition extends Serializable
      permits ListAggregate, RegressionAggregates {
    String name();

    /** The result type, or empty if the function does not accept these argument types. */
    Optional<RelDataType> resultType(RelDataTypeFactory types, List<RelDataType> arguments);

    FunctionDoc doc();

    default ReducibleAggregate operator() {
      return requireNonNull(BY_NAME.get(name()));
    }
  }

  private static final ImmutableMap<String, ReducibleAggregate> BY_NAME =
      Stream.<Definition>concat(
              Arrays.stream(ListAggregate.values()), Arrays.stream(RegressionAggregates.values()))
          .collect(ImmutableMap.toImmutableMap(Definition::name, ReducibleAggregate::new));

  private final Definition definition;

  private ReducibleAggregate(Definition definition) {
    super(
        definition.name(),
        null,
        SqlKind.OTHER_FUNCTION,
        binding -> typeOf(definition, binding),
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM,
        false,
        false,
        Optionality.OPTIONAL);
    this.definition = definition;
  }

  public static Optional<ReducibleAggregate> find(String name) {
    return Optional.ofNullable(BY_NAME.get(name.toUpperCase(Locale.ROOT)));
  }

  public static Multimap<FunctionCategory, FunctionDoc> help() {
    return Multimaps.transformValues(
        Multimaps.index(
            BY_NAME.values(),
            each ->
                each.definition instanceof RegressionAggregates
                    ? FunctionCategory.STATISTICS
                    : FunctionCategory.AGGREGATES),
        each -> each.definition.doc());
  }

  public Definition definition() {
    return definition;
  }

  private static RelDataType typeOf(Definition definition, SqlOperatorBinding binding) {
    RelDataTypeFactory types = binding.getTypeFactory();
    if (definition == ListAggregate.STRING_AGG
        && binding instanceof SqlCallBinding call
        && joinsBytes(call)) {
      throw Diagnostic.unsupported("STRING_AGG of bytea in this position")
          .fix("join it in hexadecimal: `DECODE(STRING_AGG(ENCODE(x, 'hex'), ''), 'hex')`")
          .toException();
    }
    RelDataType type =
        definition
            .resultType(types, binding.collectOperandTypes())
            .orElseThrow(
                () ->
                    Diagnostic.error(
                            ErrorCode.TYPE_MISMATCH,
                            definition.name() + " cannot take these arguments")
                        .fix("write `" + definition.doc().call() + "`")
                        .toException());
    return types.createTypeWithNullability(type, true);
  }

  /** Whether STRING_AGG is given bytea, beneath the cast to text that its first argument gets. */
  private static boolean joinsBytes(SqlCallBinding call) {
    return call.getOperandCount() > 0
        && call.operand(0) instanceof SqlCall cast
        && cast.getKind() == SqlKind.CAST
        && BinaryType.BYTEA.matches(
            call.getValidator().deriveType(call.getScope(), cast.operand(0)));
  }
}
