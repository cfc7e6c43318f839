package probe;

import java.io.IOException;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.mapreduce.Job;
import org.apache.pig.Expression;
import org.apache.pig.LoadMetadata;
import org.apache.pig.LoadPredicatePushdown;
import org.apache.pig.ResourceSchema;
import org.apache.pig.ResourceStatistics;
import org.apache.pig.builtin.TextLoader;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;
import org.apache.pig.impl.util.UDFContext;
import org.apache.pig.impl.util.Utils;

/** Loads each line as a day, with its length and the filters that this loader was given. */
public class FilterReporter extends TextLoader implements LoadMetadata, LoadPredicatePushdown {
  private String signature;

  @Override
  public Tuple getNext() throws IOException {
    Tuple line = super.getNext();
    if (line == null) {
      return null;
    }
    String day = line.get(0).toString();
    String filters = told().getProperty("partitions") + " " + told().getProperty("rows");
    return TupleFactory.getInstance().newTuple(List.of(day, day.length(), filters));
  }

  @Override
  public void setUDFContextSignature(String signature) {
    this.signature = signature;
  }

  @Override
  public ResourceSchema getSchema(String location, Job job) throws IOException {
    return new ResourceSchema(Utils.getSchemaFromString("day:chararray, n:int, filters:chararray"));
  }

  @Override
  public ResourceStatistics getStatistics(String location, Job job) {
    return null;
  }

  @Override
  public String[] getPartitionKeys(String location, Job job) {
    return new String[] {"day"};
  }

  @Override
  public void setPartitionFilter(Expression filter) {
    told().setProperty("partitions", filter.toString());
  }

  @Override
  public List<String> getPredicateFields(String location, Job job) {
    return List.of("n");
  }

  @Override
  public List<Expression.OpType> getSupportedExpressionTypes() {
    return List.of(Expression.OpType.OP_GT, Expression.OpType.OP_AND);
  }

  @Override
  public void setPushdownPredicate(Expression filter) {
    told().setProperty("rows", filter.toString());
  }

  private Properties told() {
    return UDFContext.getUDFContext().getUDFProperties(getClass(), new String[] {signature});
  }
}
