package dev.duroc.latin.plan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.duroc.algebra.Containers;
import dev.duroc.algebra.Routine;
import dev.duroc.builtin.Casts;
import dev.duroc.builtin.Shapes;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.latin.extension.UserLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * Which loaders the bytearrays in a value may have come from, since each casts its own. A bag has
 * the lineage of its tuples.
 *
 * @param text whether some may be text, as those of most loaders are
 * @param casters the casters of the others, by name
 * @param fields the lineage of each field of a tuple, or none if they are not told apart
 */
public record Lineage(
    boolean text, ImmutableMap<String, UserLoader.Caster> casters, ImmutableList<Lineage> fields) {
  static final Lineage TEXT = new Lineage(true, ImmutableMap.of(), ImmutableList.of());
  private static final Lineage NONE = new Lineage(false, ImmutableMap.of(), ImmutableList.of());

  public static Lineage of(UserLoader.@Nullable Caster caster) {
    return caster == null
        ? TEXT
        : new Lineage(false, ImmutableMap.of(caster.name(), caster), ImmutableList.of());
  }

  public static Lineage of(Term term) {
    if (!holdsBytearrays(term.type())) {
      return NONE;
    } else if (term instanceof Term.Row row) {
      return row.lineage();
    } else if (term instanceof Term.Get get) {
      return of(get.tuple()).field(get.position());
    } else if (term instanceof Term.Scalar scalar) {
      return scalar.relation().row().lineage().field(scalar.position());
    }
    List<Lineage> operands = term.operands().stream().map(Lineage::of).toList();
    if (term instanceof Term.Apply call) {
      if (call.operator().equals(SqlStdOperatorTable.ROW)) {
        return tuple(operands);
      } else if (call.operator().equals(Containers.MAP)
          || call.operator().equals(Containers.FLAT_MAP)) {
        return operands.get(1);
      } else if (Stream.of(
              Containers.FILTER, Containers.SORT, Containers.LIMIT, Shapes.DISTINCT, Casts.RETYPE)
          .anyMatch(
              keeper ->
                  call.operator() instanceof Routine routine
                      && routine.method().equals(keeper.method()))) {
        return operands.get(0);
      }
    }
    return term instanceof Term.Each ? operands.get(0) : mix(operands);
  }

  /** The lineage of the rows that a node makes. */
  static Lineage of(Node node) {
    List<Lineage> sources = Lists.transform(node.sources(), source -> source.row().lineage());
    if (node instanceof Node.Generate generate) {
      return of(generate.generator().tuple());
    } else if (node instanceof Node.Stream
        || sources.stream().allMatch(source -> source.casters.isEmpty())) {
      return TEXT;
    }
    List<Lineage> fields = new ArrayList<>();
    if (node instanceof Node.Group group) {
      fields.add(
          mix(
              group.inputs().stream()
                  .flatMap(input -> input.keys().stream())
                  .map(Lineage::of)
                  .toList()));
      fields.addAll(sources);
      return tuple(fields);
    } else if (node instanceof Node.Join) {
      for (Relation source : node.sources()) {
        Schema schema = source.schema();
        if (schema == null) {
          return mix(sources);
        }
        IntStream.range(0, schema.size()).forEach(i -> fields.add(source.row().lineage().field(i)));
      }
      return tuple(fields);
    }
    return mix(sources);
  }

  private Lineage field(int position) {
    return position < fields.size() ? fields.get(position) : mix(List.of(this));
  }

  private static Lineage tuple(List<Lineage> fields) {
    Lineage all = mix(fields);
    return all.casters.isEmpty()
        ? all
        : new Lineage(all.text, all.casters, ImmutableList.copyOf(fields));
  }

  private static Lineage mix(List<Lineage> parts) {
    ImmutableMap.Builder<String, UserLoader.Caster> casters = ImmutableMap.builder();
    parts.forEach(part -> casters.putAll(part.casters));
    return new Lineage(
        parts.stream().anyMatch(Lineage::text), casters.buildKeepingLast(), ImmutableList.of());
  }

  private static boolean holdsBytearrays(PigType type) {
    Schema contents = type.contents();
    return contents == null
        ? type.is(Kind.BYTEARRAY) || type.kind().isComplex()
        : contents.fields().stream().anyMatch(field -> holdsBytearrays(field.type()));
  }
}
