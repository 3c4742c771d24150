<?xml version="1.0" encoding="UTF-8"?>
<config>
  <luceneMatchVersion>9.4</luceneMatchVersion>
  <codecFactory class="solr.SchemaCodecFactory"/>
  <!-- Nothing may stay of a dropped entry. By default, expunging spares a segment with under 10% deleted. -->
  <indexConfig>
    <mergePolicyFactory class="org.apache.solr.index.TieredMergePolicyFactory">
      <double name="forceMergeDeletesPctAllowed">0</double>
    </mergePolicyFactory>
  </indexConfig>
  <updateHandler class="solr.DirectUpdateHandler2">
    <!-- Older logs would hold such entries too. -->
    <updateLog>
      <int name="maxNumLogsToKeep">1</int>
    </updateLog>
    <autoCommit>
      <maxTime>60000</maxTime>
      <openSearcher>true</openSearcher>
    </autoCommit>
  </updateHandler>
  <!-- There is no /select and no /query, so no sidecar can serve this collection, under any name or alias. -->
  <requestHandler name="/thicket-companion" class="solr.SearchHandler"/>
</config>
