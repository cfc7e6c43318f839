package dev.duroc.latin.plan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.Location;
import dev.duroc.algebra.Pipe;
import dev.duroc.diagnostic.Span;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;

/** How a {@link Relation} is made. Its terms read the {@link Relation#row} of its input. */
public sealed interface Node {
  <R> R accept(Visitor<R> visitor);

  /** The relations whose rows it reads. Those that its terms use as scalars are not among them. */
  default List<Relation> sources() {
    return accept(new Sources());
  }

  /**
   * An input of a GROUP or a JOIN. The keys of all inputs have the same types.
   *
   * @param inner whether a COGROUP drops the keys that this input lacks
   */
  record Keyed(Relation input, ImmutableList<Term> keys, boolean inner) {}

  /** One key of an ORDER. */
  record Key(Term value, boolean descending) {}

  /** LOAD. Each field of the schema has the span that declared it. */
  record Load(Location location, FileFormat format, ImmutableList<Span> declarations)
      implements Node {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** The rows of a SQL query or table, in a plan that still has SQL's types. */
  record Planned(RelNode plan) implements Node {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** FOREACH. It keeps the bags that its block names, for DESCRIBE and ILLUSTRATE. */
  record Generate(Relation input, Generator generator, ImmutableMap<String, Term> nested)
      implements Node {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** FILTER, SAMPLE, ASSERT and each branch of a SPLIT. */
  record Filter(Relation input, Term condition) implements Node {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** GROUP and COGROUP. If {@code composite}, the field {@code group} is a tuple of the keys. */
  record Group(ImmutableList<Keyed> inputs, boolean composite) implements Node {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** JOIN, or with no keys CROSS. If {@code mapSide}, Pig would need no reducer for it. */
  record Join(JoinRelType type, ImmutableList<Keyed> inputs, boolean mapSide) implements Node {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** UNION of inputs that have its fields' types, or like it no schema. */
  record Union(ImmutableList<Relation> inputs) implements Node {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** DISTINCT. */
  record Distinct(Relation input) implements Node {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** ORDER, with null below every value. */
  record Order(Relation input, ImmutableList<Key> keys) implements Node {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** LIMIT by a constant. */
  record Limit(Relation input, long count) implements Node {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** RANK. With no keys it numbers the rows in the order they come. */
  record Rank(Relation input, ImmutableList<Key> keys, boolean dense) implements Node {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * STREAM. Rows go in with {@code delimiter} between fields, and come out as {@code output} loads.
   */
  record Stream(Relation input, Pipe.Command command, byte delimiter, Load output) implements Node {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Has a method for each kind, so that a forgotten one does not compile. */
  interface Visitor<R> {
    R visit(Load node);

    R visit(Planned node);

    R visit(Generate node);

    R visit(Filter node);

    R visit(Group node);

    R visit(Join node);

    R visit(Union node);

    R visit(Distinct node);

    R visit(Order node);

    R visit(Limit node);

    R visit(Rank node);

    R visit(Stream node);
  }
}
