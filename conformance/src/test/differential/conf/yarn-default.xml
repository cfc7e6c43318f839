<!-- See core-default.xml. -->
<configuration/>
