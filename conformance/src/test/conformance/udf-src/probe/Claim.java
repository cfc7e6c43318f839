package probe;

import java.io.IOException;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.logicalLayer.schema.Schema;
import org.apache.pig.impl.util.Utils;

/** Returns its argument, whatever that is, and declares the schema that it was made with. */
public class Claim extends EvalFunc<Object> {
  private final Schema schema;

  public Claim(String schema) throws IOException {
    this.schema = Utils.getSchemaFromString(schema);
  }

  @Override
  public Schema outputSchema(Schema input) {
    return schema;
  }

  @Override
  public Object exec(Tuple input) throws IOException {
    return input.get(0);
  }
}
