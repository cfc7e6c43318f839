package dev.duroc.udf.classpath;

import java.io.IOException;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.pig.StoreFunc;
import org.apache.pig.builtin.PigStorage;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;

/**
 * Stores each row as DUMP prints it. Pig's manual documents this storer, but Pig's jar no longer
 * contains it.
 */
public final class PigDump extends StoreFunc {
  private final PigStorage lines = new PigStorage();

  @Override
  public OutputFormat<?, ?> getOutputFormat() {
    return lines.getOutputFormat();
  }

  @Override
  public void setStoreLocation(String location, Job job) throws IOException {
    lines.setStoreLocation(location, job);
  }

  @Override
  @SuppressWarnings("rawtypes")
  public void prepareToWrite(RecordWriter writer) {
    lines.prepareToWrite(writer);
  }

  @Override
  public void putNext(Tuple row) throws IOException {
    lines.putNext(TupleFactory.getInstance().newTuple(row));
  }
}
