package dev.duroc.latin.plan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.PigStream;
import dev.duroc.diagnostic.Span;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;

/**
 * How a {@link BoundRelation} is made. Its terms read the {@link BoundRelation#row} of its input.
 */
public sealed interface BoundOperator {
  <R> R accept(Visitor<R> visitor);

  /** The relations whose rows it reads. Those that its terms use as scalars are not among them. */
  default List<BoundRelation> sources() {
    return accept(new OperatorInputs());
  }

  /**
   * An input of a GROUP or a JOIN. The keys of all inputs have the same types.
   *
   * @param inner whether a COGROUP drops the keys that this input lacks
   */
  record Keyed(BoundRelation input, ImmutableList<BoundExpression> keys, boolean inner) {}

  /** One key of an ORDER. */
  record Key(BoundExpression value, boolean descending) {}

  /** LOAD. Each field of the schema has the span that declared it. */
  record Load(FileLocation location, FileFormat format, ImmutableList<Span> declarations)
      implements BoundOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** The rows of a SQL query or table, in a plan that still has SQL's types. */
  record Planned(RelNode plan) implements BoundOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** FOREACH. It keeps the bags that its block names, for DESCRIBE and ILLUSTRATE. */
  record Generate(
      BoundRelation input, BoundGenerate generate, ImmutableMap<String, BoundExpression> nested)
      implements BoundOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** FILTER, SAMPLE, ASSERT and each branch of a SPLIT. */
  record Filter(BoundRelation input, BoundExpression condition) implements BoundOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** GROUP and COGROUP. If {@code composite}, the field {@code group} is a tuple of the keys. */
  record Group(ImmutableList<Keyed> inputs, boolean composite) implements BoundOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** JOIN, or with no keys CROSS. If {@code mapSide}, Pig would need no reducer for it. */
  record Join(JoinRelType type, ImmutableList<Keyed> inputs, boolean mapSide)
      implements BoundOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** UNION of inputs that have its fields' types, or like it no schema. */
  record Union(ImmutableList<BoundRelation> inputs) implements BoundOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** DISTINCT. */
  record Distinct(BoundRelation input) implements BoundOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** ORDER, with null below every value. */
  record Order(BoundRelation input, ImmutableList<Key> keys) implements BoundOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** LIMIT by a constant. */
  record Limit(BoundRelation input, long count) implements BoundOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** RANK. With no keys it numbers the rows in the order they come. */
  record Rank(BoundRelation input, ImmutableList<Key> keys, boolean dense)
      implements BoundOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * STREAM. Rows go in with {@code delimiter} between fields, and come out as {@code output} loads.
   */
  record Stream(BoundRelation input, PigStream.Command command, byte delimiter, Load output)
      implements BoundOperator {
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
