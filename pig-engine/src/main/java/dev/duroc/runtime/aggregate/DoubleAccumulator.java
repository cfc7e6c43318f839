package dev.duroc.runtime.aggregate;

import dev.duroc.row.RowReader;
import dev.duroc.row.RowWriter;
import dev.duroc.sql.function.number.ArithmeticOperators;
import java.util.Arrays;

/**
 * Computes the sum, minimum or maximum of floating-point numbers. NaN is greater than any other
 * value.
 */
public final class DoubleAccumulator implements Accumulator {
  private final AccumulatorKind kind;
  private double[] states = new double[16];
  private boolean[] started = new boolean[16];

  DoubleAccumulator(AccumulatorKind kind) {
    this.kind = kind;
  }

  @Override
  public void start(int group) {
    if (group == states.length) {
      states = Arrays.copyOf(states, 2 * group);
      started = Arrays.copyOf(started, 2 * group);
    }
    // In SQL, unlike Pig, the sum of -0 is -0.
    states[group] = kind == AccumulatorKind.UNCHECKED_DOUBLE_SUM ? 0.0 : -0.0;
    started[group] = false;
  }

  public void add(int group, double value) {
    if (kind == AccumulatorKind.UNCHECKED_DOUBLE_SUM) {
      states[group] += value;
    } else if (kind == AccumulatorKind.DOUBLE_SUM) {
      states[group] = ArithmeticOperators.add(states[group], value);
    } else if (kind == AccumulatorKind.FLOAT_SUM) {
      states[group] = ArithmeticOperators.add((float) states[group], (float) value);
    } else if (!started[group]
        || (Double.compare(value, states[group]) < 0) == (kind == AccumulatorKind.DOUBLE_MIN)) {
      states[group] = value;
    }
    started[group] = true;
  }

  @Override
  public void write(int group, RowWriter out) {
    if (started[group]) {
      out.writeDouble(states[group]);
    } else {
      out.writeNull();
    }
  }

  @Override
  public void merge(int group, RowReader in) {
    if (!in.skipIfNull()) {
      add(group, in.readDouble());
    }
  }
}
