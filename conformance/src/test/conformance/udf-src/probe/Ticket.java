package probe;

import java.io.IOException;
import org.apache.pig.EvalFunc;
import org.apache.pig.builtin.Nondeterministic;
import org.apache.pig.builtin.OutputSchema;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;

/** Counts its calls in both fields of a tuple, which it reuses. */
@Nondeterministic
@OutputSchema("ticket:(one:int, other:int)")
public class Ticket extends EvalFunc<Tuple> {
  private final Tuple ticket = TupleFactory.getInstance().newTuple(2);
  private int calls;

  @Override
  public Tuple exec(Tuple input) throws IOException {
    ticket.set(0, ++calls);
    ticket.set(1, calls);
    return ticket;
  }
}
