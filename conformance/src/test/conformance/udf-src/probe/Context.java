package probe;

import java.io.IOException;
import java.util.Properties;
import org.apache.pig.EvalFunc;
import org.apache.pig.PigWarning;
import org.apache.pig.data.DataType;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.logicalLayer.schema.Schema;
import org.apache.pig.impl.util.UDFContext;
import org.apache.pig.tools.pigstats.PigStatusReporter;

/** Tells what it can see of its job, and warns of each null. */
public class Context extends EvalFunc<String> {
  private String signature;
  private int calls;

  @Override
  public void setUDFContextSignature(String signature) {
    this.signature = signature;
  }

  private Properties notes() {
    return UDFContext.getUDFContext().getUDFProperties(getClass(), new String[] {signature});
  }

  @Override
  public Schema outputSchema(Schema input) {
    notes().setProperty("input", input + " " + UDFContext.getUDFContext().isFrontend());
    return new Schema(new Schema.FieldSchema("seen", DataType.CHARARRAY));
  }

  @Override
  public String exec(Tuple input) throws IOException {
    progress();
    PigStatusReporter.getInstance().getCounter("probe", "calls").increment(1);
    if (input.get(0) == null) {
      warn("a null came by", PigWarning.UDF_WARNING_1);
    }
    UDFContext context = UDFContext.getUDFContext();
    return String.join(
        " ",
        notes().getProperty("input"),
        String.valueOf(getInputSchema()),
        String.valueOf(context.isFrontend()),
        context.getJobConf().get("probe.colour"),
        String.valueOf(++calls));
  }
}
