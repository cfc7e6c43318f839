package dev.duroc.latin.syntax;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Span;
import org.jspecify.annotations.Nullable;

/** The syntax tree of an operator that produces a relation. */
public sealed interface Operator extends OperatorInput {
  <R> R accept(Visitor<R> visitor);

  /** {@code alias = value;} in the block of a FOREACH. */
  record Step(Name alias, NestedOperator value) {}

  /**
   * An input of GROUP or JOIN.
   *
   * @param keys empty for {@code ALL}
   * @param inner whether a COGROUP drops the keys that this input lacks
   */
  record Keyed(Span span, OperatorInput input, ImmutableList<Expression> keys, boolean inner) {}

  /** Which side of a JOIN keeps its unmatched rows. */
  enum JoinType {
    INNER,
    LEFT,
    RIGHT,
    FULL
  }

  /** {@code CUBE(field, ...)} or {@code ROLLUP(field, ...)}. */
  record Dimensions(boolean rollup, ImmutableList<Expression> fields) {}

  /** {@code LOAD 'path' [USING loader] [AS (field, ...)]} */
  record Load(
      Span span,
      StringLiteral path,
      @Nullable FunctionSpec using,
      ImmutableList<FieldDeclaration> as)
      implements Operator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code FOREACH input GENERATE item, ...}, in a block if it has steps. */
  record Foreach(
      Span span, OperatorInput input, ImmutableList<Step> steps, ImmutableList<GenerateItem> items)
      implements Operator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code FILTER input BY condition} */
  record Filter(Span span, OperatorInput input, Expression condition) implements Operator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code GROUP} or its synonym {@code COGROUP}. */
  record Group(Span span, ImmutableList<Keyed> inputs) implements Operator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code JOIN input BY key [LEFT | RIGHT | FULL], input BY key, ...} */
  record Join(Span span, JoinType type, ImmutableList<Keyed> inputs) implements Operator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code CROSS input, ...} */
  record Cross(Span span, ImmutableList<OperatorInput> inputs) implements Operator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code UNION [ONSCHEMA] input, ...} */
  record Union(Span span, ImmutableList<OperatorInput> inputs, boolean onSchema)
      implements Operator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code DISTINCT input} */
  record Distinct(Span span, OperatorInput input) implements Operator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code ORDER input BY key, ... [USING comparator]} */
  record Order(
      Span span,
      OperatorInput input,
      ImmutableList<SortKey> keys,
      @Nullable FunctionSpec comparator)
      implements Operator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code RANK input [BY key, ... [DENSE]]} */
  record Rank(Span span, OperatorInput input, ImmutableList<SortKey> keys, boolean dense)
      implements Operator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code LIMIT input count} */
  record Limit(Span span, OperatorInput input, Expression count) implements Operator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code SAMPLE input fraction} */
  record Sample(Span span, OperatorInput input, Expression fraction) implements Operator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code CUBE input BY CUBE(...), ROLLUP(...)} */
  record Cube(Span span, OperatorInput input, ImmutableList<Dimensions> dimensions)
      implements Operator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * {@code STREAM input THROUGH command [AS ...]}. If {@code defined}, a DEFINE names the command.
   */
  record Stream(
      Span span,
      OperatorInput input,
      StringLiteral command,
      boolean defined,
      ImmutableList<FieldDeclaration> as)
      implements Operator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code MAPREDUCE 'jar' STORE ... LOAD ...} */
  record MapReduce(
      Span span,
      StringLiteral jar,
      ImmutableList<StringLiteral> libraries,
      Statement.Store store,
      Load load,
      @Nullable StringLiteral arguments)
      implements Operator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A SQL query, whose text is the span. */
  record Query(Span span) implements Operator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code operator [USING 'strategy'] [PARTITION BY partitioner] [PARALLEL n]} */
  record Hinted(
      Span span,
      Operator operator,
      @Nullable StringLiteral strategy,
      @Nullable Name partitioner,
      @Nullable Integer parallel)
      implements Operator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A visitor with one method per operator type, so that a missing case is a compile error. */
  interface Visitor<R> {
    R visit(Load node);

    R visit(Foreach node);

    R visit(Filter node);

    R visit(Group node);

    R visit(Join node);

    R visit(Cross node);

    R visit(Union node);

    R visit(Distinct node);

    R visit(Order node);

    R visit(Rank node);

    R visit(Limit node);

    R visit(Sample node);

    R visit(Cube node);

    R visit(Stream node);

    R visit(MapReduce node);

    R visit(Query node);

    R visit(Hinted node);
  }
}
