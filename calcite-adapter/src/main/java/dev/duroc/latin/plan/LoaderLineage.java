package dev.duroc.latin.plan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.duroc.algebra.ContainerOperators;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.builtin.InternalFunctions;
import dev.duroc.builtin.PigCasts;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.latin.extension.UserLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which loaders the bytearrays in a value may have come from, since each loader casts its
 * own bytearrays. A bag has the lineage of its tuples.
 *
 * @param text whether some bytearrays may be text, as those of most loaders are
 * @param casters the casters of the other loaders, by name
 * @param fields the lineage of each field of a tuple, or empty if fields are not tracked separately
 */
public record LoaderLineage(
    boolean text,
    ImmutableMap<String, UserLoader.Caster> casters,
    ImmutableList<LoaderLineage> fields) {
  static final LoaderLineage TEXT = new LoaderLineage(true, ImmutableMap.of(), ImmutableList.of());
  private static final LoaderLineage NONE =
      new LoaderLineage(false, ImmutableMap.of(), ImmutableList.of());

  public static LoaderLineage of(UserLoader.@Nullable Caster caster) {
    return caster == null
        ? TEXT
        : new LoaderLineage(false, ImmutableMap.of(caster.name(), caster), ImmutableList.of());
  }

  public static LoaderLineage of(BoundExpression expression) {
    if (!holdsBytearrays(expression.type())) {
      return NONE;
    } else if (expression instanceof BoundExpression.Row row) {
      return row.lineage();
    } else if (expression instanceof BoundExpression.FieldAccess fieldAccess) {
      return of(fieldAccess.tuple()).field(fieldAccess.position());
    } else if (expression instanceof BoundExpression.Scalar scalar) {
      return scalar.relation().row().lineage().field(scalar.position());
    }
    List<LoaderLineage> operands = expression.operands().stream().map(LoaderLineage::of).toList();
    if (expression instanceof BoundExpression.Apply call) {
      if (call.operator().equals(SqlStdOperatorTable.ROW)) {
        return tuple(operands);
      } else if (call.operator().equals(ContainerOperators.MAP)
          || call.operator().equals(ContainerOperators.FLAT_MAP)) {
        return operands.get(1);
      } else if (Stream.of(
              ContainerOperators.FILTER,
              ContainerOperators.SORT,
              ContainerOperators.LIMIT,
              InternalFunctions.DISTINCT,
              PigCasts.RETYPE)
          .anyMatch(
              passThrough ->
                  call.operator() instanceof JavaMethodOperator method
                      && method.method().equals(passThrough.method()))) {
        return operands.get(0);
      }
    }
    return expression instanceof BoundExpression.Lambda ? operands.get(0) : merge(operands);
  }

  /** The lineage of the rows that an operator produces. */
  static LoaderLineage of(BoundOperator node) {
    List<LoaderLineage> sources = Lists.transform(node.sources(), source -> source.row().lineage());
    if (node instanceof BoundOperator.Generate generate) {
      return of(generate.generate().tuple());
    } else if (node instanceof BoundOperator.Stream
        || sources.stream().allMatch(source -> source.casters.isEmpty())) {
      return TEXT;
    }
    List<LoaderLineage> fields = new ArrayList<>();
    if (node instanceof BoundOperator.Group group) {
      fields.add(
          merge(
              group.inputs().stream()
                  .flatMap(input -> input.keys().stream())
                  .map(LoaderLineage::of)
                  .toList()));
      fields.addAll(sources);
      return tuple(fields);
    } else if (node instanceof BoundOperator.Join) {
      for (BoundRelation source : node.sources()) {
        Schema schema = source.schema();
        if (schema == null) {
          return merge(sources);
        }
        IntStream.range(0, schema.size()).forEach(i -> fields.add(source.row().lineage().field(i)));
      }
      return tuple(fields);
    }
    return merge(sources);
  }

  private LoaderLineage field(int position) {
    return position < fields.size() ? fields.get(position) : merge(List.of(this));
  }

  private static LoaderLineage tuple(List<LoaderLineage> fields) {
    LoaderLineage all = merge(fields);
    return all.casters.isEmpty()
        ? all
        : new LoaderLineage(all.text, all.casters, ImmutableList.copyOf(fields));
  }

  private static LoaderLineage merge(List<LoaderLineage> parts) {
    ImmutableMap.Builder<String, UserLoader.Caster> casters = ImmutableMap.builder();
    parts.forEach(part -> casters.putAll(part.casters));
    return new LoaderLineage(
        parts.stream().anyMatch(LoaderLineage::text),
        casters.buildKeepingLast(),
        ImmutableList.of());
  }

  private static boolean holdsBytearrays(PigType type) {
    Schema contents = type.contents();
    return contents == null
        ? type.is(TypeKind.BYTEARRAY) || type.kind().isComplex()
        : contents.fields().stream().anyMatch(field -> holdsBytearrays(field.type()));
  }
}
