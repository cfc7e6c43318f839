<!-- Stands in for Hadoop's defaults, which Pig reads and copies dozens of times for each job.
     The rest are shorter waits and smaller buffers. None of this changes a result. -->
<configuration>
  <property><name>hadoop.tmp.dir</name><value>${user.dir}/tmp</value></property>
  <property><name>fs.file.impl</name><value>RunOnPig$Disk</value></property>
  <property><name>fs.AbstractFileSystem.file.impl</name><value>org.apache.hadoop.fs.local.LocalFs</value></property>
  <property><name>mapreduce.cluster.local.dir</name><value>${hadoop.tmp.dir}/local</value></property>
  <property><name>mapreduce.jobtracker.staging.root.dir</name><value>${hadoop.tmp.dir}/staging</value></property>
  <property><name>mapreduce.client.completion.pollinterval</name><value>2</value></property>
  <property><name>mapreduce.task.io.sort.mb</name><value>1</value></property>
  <property><name>pig.jobcontrol.sleep</name><value>2</value></property>
</configuration>
