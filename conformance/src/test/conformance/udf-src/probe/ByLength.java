package probe;

import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.pig.impl.io.PigNullableWritable;

/** Puts a key in the part that the length of its text gives. */
public class ByLength extends Partitioner<PigNullableWritable, Writable> {
  @Override
  public int getPartition(PigNullableWritable key, Writable value, int count) {
    return String.valueOf(key.getValueAsPigType()).length() % count;
  }
}
