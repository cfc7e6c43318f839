package dev.duroc.sql.validate;

import dev.duroc.algebra.RelNodes;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Feature;
import dev.duroc.sql.macro.DeferredMacro;
import dev.duroc.sql.macro.MacroExpander;
import dev.duroc.sql.macro.TypedScope;
import dev.duroc.sqlparser.SyntaxLimits;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Expands the macros that need types, and applies a dialect's conversions to compared values. */
final class MacroResolver {
  private static final String COMPARED = "_COMPARED";

  private record Expansion(List<SqlNode> operands, SqlNode expression) {}

  private final SqlValidator validator;
  private final MacroExpander macros;
  private final Predicate<Feature> features;
  private final IdentityHashMap<SqlNode, Expansion> expansions = new IdentityHashMap<>();

  private final IdentityHashMap<@Nullable SqlNode, Long> sizes = new IdentityHashMap<>();

  MacroResolver(SqlValidator validator, MacroExpander macros, Predicate<Feature> features) {
    this.validator = validator;
    this.macros = macros;
    this.features = features;
  }

  /** Returns the body of a deferred macro, which may be another, or any other node as it is. */
  SqlNode expanded(SqlNode node, SqlValidatorScope scope) {
    if (!(node instanceof SqlCall call && call.getOperator() instanceof DeferredMacro macro)) {
      return node;
    }
    Expansion known = expansions.get(call);
    if (known == null || !known.operands().equals(call.getOperandList())) {
      known = new Expansion(List.copyOf(call.getOperandList()), macro.expand(call, typed(scope)));
      expansions.put(call, known);
    }
    return known.expression();
  }

  /**
   * Fails if a typed macro is too large once it is expanded, as each level may repeat an argument.
   */
  void checkSize(SqlNode macro, Span where) {
    if (size(macro) > SyntaxLimits.MAX_TERMS) {
      throw SyntaxLimits.tooMany(
          "terms",
          SyntaxLimits.MAX_TERMS,
          where,
          "a conversion repeats its value, so name it in a subquery");
    }
  }

  private long size(@Nullable SqlNode node) {
    Long size = sizes.get(node);
    if (size == null) {
      Expansion macro = expansions.get(node);
      List<? extends @Nullable SqlNode> parts =
          macro != null
              ? List.of(macro.expression())
              : node instanceof SqlCall call
                  ? call.getOperandList()
                  : node instanceof SqlNodeList list ? list : List.of();
      size = 1 + parts.stream().mapToLong(this::size).sum();
      sizes.put(node, size);
    }
    return size;
  }

  /** Converts each operand of a comparison to suit the others, in place. */
  void convertCompared(SqlNode node, SqlValidatorScope scope) {
    if (!macros.defines(COMPARED)
        || !(node instanceof SqlBasicCall call)
        || validator.getValidatedNodeTypeIfKnown(call) != null) {
      return;
    }
    if (call.isA(SqlKind.BINARY_COMPARISON) || call.getKind() == SqlKind.BETWEEN) {
      List<SqlNode> converted = converted(call.getOperandList(), scope);
      IntStream.range(0, converted.size()).forEach(i -> call.setOperand(i, converted.get(i)));
    } else if (call.isA(EnumSet.of(SqlKind.IN, SqlKind.NOT_IN))
        && call.operand(1) instanceof SqlNodeList list) {
      List<SqlNode> converted =
          converted(RelNodes.concat(call.getOperandList().subList(0, 1), list), scope);
      call.setOperand(0, converted.get(0));
      IntStream.range(0, list.size()).forEach(i -> list.set(i, converted.get(i + 1)));
    }
  }

  /**
   * The first value is converted for one value of each type, and each of the others for the first.
   */
  private List<SqlNode> converted(List<SqlNode> values, SqlValidatorScope scope) {
    Map<SqlTypeName, SqlNode> kinds = new LinkedHashMap<>();
    Util.skip(values)
        .forEach(
            value -> kinds.putIfAbsent(validator.deriveType(scope, value).getSqlTypeName(), value));
    SqlNode first = values.get(0);
    for (SqlNode other : kinds.values()) {
      first = convert(first, other, scope);
    }
    List<SqlNode> converted = new ArrayList<>(List.of(first));
    for (SqlNode value : Util.skip(values)) {
      converted.add(convert(value, first, scope));
    }
    return converted;
  }

  private SqlNode convert(SqlNode value, SqlNode other, SqlValidatorScope scope) {
    return macros.expand(COMPARED, List.of(value, other), value.getParserPosition(), typed(scope));
  }

  private TypedScope typed(SqlValidatorScope scope) {
    return new TypedScope() {
      @Override
      public RelDataType typeOf(SqlNode node) {
        return validator.deriveType(scope, node);
      }

      @Override
      public SqlNode expanded(SqlNode node) {
        return DeferredMacro.isCalledBy(node)
            ? expanded(MacroResolver.this.expanded(node, scope))
            : node;
      }

      @Override
      public boolean has(Feature feature) {
        return features.test(feature);
      }

      @Override
      public Optional<Item> definitionOf(SqlIdentifier column) {
        return ColumnSource.of(column, scope)
            .flatMap(
                source ->
                    source
                        .select()
                        .map(
                            select ->
                                new Item(
                                    source.itemOf(select),
                                    typed(validator.getSelectScope(select)))));
      }

      @Override
      public boolean isDeclared(SqlIdentifier column) {
        return ColumnSource.of(column, scope).filter(ColumnSource::isDeclared).isPresent();
      }
    };
  }
}
