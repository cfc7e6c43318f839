package example;

import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.pig.impl.io.PigNullableWritable;

/** Sends a text key to the part that its length says. */
public class ByNameLength extends Partitioner<PigNullableWritable, Writable> {
  @Override
  public int getPartition(PigNullableWritable key, Writable value, int parts) {
    return key.isNull() ? 0 : key.getValueAsPigType().toString().length() % parts;
  }
}
