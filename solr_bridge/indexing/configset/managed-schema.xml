<?xml version="1.0" encoding="UTF-8"?>
<!-- The name is the mark by which the indexer knows a companion. It adds the vector field, whose size is the encoder's. -->
<schema name="parse-thicket-companion-1" version="1.6">
  <uniqueKey>id</uniqueKey>
  <field name="id" type="string" stored="true"/>
  <field name="_version_" type="long"/>
  <!-- The collection that holds the passage, and its unique key there. -->
  <field name="source" type="string"/>
  <field name="key" type="string"/>
  <!-- A hash of the text and of the models. -->
  <field name="digest" type="string"/>
  <field name="analysis" type="binary"/>
  <field name="context" type="parts"/>
  <field name="connected" type="parts"/>
  <!-- One more document for each collection names it here, once a run has gone through all of it. -->
  <field name="complete" type="string"/>
  <!-- When that run began, in milliseconds since 1970. -->
  <field name="as_of" type="long"/>

  <fieldType name="string" class="solr.StrField" indexed="true" stored="false" docValues="true"/>
  <fieldType name="long" class="solr.LongPointField" indexed="false" stored="false" docValues="true"/>
  <fieldType name="binary" class="solr.BinaryField" indexed="false" stored="true" docValues="false"/>
  <!-- The gap is twice the slop in contexts.py. -->
  <fieldType name="parts" class="solr.TextField" stored="false" multiValued="true" positionIncrementGap="20000">
    <analyzer>
      <tokenizer name="whitespace"/>
    </analyzer>
  </fieldType>
</schema>
