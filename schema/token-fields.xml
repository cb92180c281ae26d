<!-- Paste into an existing schema. These two are all that trimming needs.
     Never give them a default: it would make a document without tokens public. -->
<dynamicField name="allow_token_*" type="string" indexed="true" stored="false"
              multiValued="true" docValues="true" useDocValuesAsStored="false"/>
<dynamicField name="deny_token_*" type="string" indexed="true" stored="false"
              multiValued="true" docValues="true" useDocValuesAsStored="false"/>
