{% import "question.html" as question %}
{% set template = TEMPLATES[design.template] %}
<View>
  <Style>
{% include "question.css" %}

  </Style>
  <Header value="{{ question.title(design) }}"/>
  <HyperText name="shown" value="$shown" inline="true"/>
{% if design.kind == "dates" %}
  <Choices name="answer" toName="shown" choice="single-radio" value="$choices" required="true"/>
  <View visibleWhen="choice-selected" whenTagName="answer" whenChoiceValue="{{ ANOTHER.label }}">
    <TextArea name="missed" toName="shown" maxSubmissions="1" placeholder="{{ question.another_date() }}" required="true"/>
  </View>
{% elif not design.kind.is_ticked %}
{% set second = "other event" if design.kind == "order" else "time" %}
  <Choices name="answer" toName="shown" choice="single-radio" required="true">
{% for choice in comparisons(design.kind == "order") %}
    <Choice value="{{ choice.label }}" hotkey="{{ loop.index }}" html="{{ choice.sentence.format(event="The %s" % question.event("event"), time="the %s" % question.time(second)) | forceescape }}"/>
{% endfor %}
  </Choices>
{% else %}
  <Choices name="answer" toName="shown" choice="multiple" value="$choices" required="true"/>
{% if template.highlight %}
  <Header size="5" value="Is one missing from the list? Highlight it here."/>
  <Labels name="missed" toName="text"><Label value="Missed" selected="true"/></Labels>
  <Text name="text" value="$text" granularity="word"/>
{% endif %}
{% if template.reason_for_all %}
  <TextArea name="reason" toName="shown" maxSubmissions="1" placeholder="{{ question.why(design) }}" required="true"/>
{% elif template.reason_for_none %}
  <View visibleWhen="choice-selected" whenTagName="answer" whenChoiceValue="NONE">
    <TextArea name="reason" toName="shown" maxSubmissions="1" placeholder="{{ question.why(design) }}" required="true"/>
  </View>
{% endif %}
{% endif %}
  <HyperText name="instructions" inline="true" value="{{ question.instructions(design) | forceescape }}"/>
</View>
