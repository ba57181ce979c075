seats:
  smollm: {local: HuggingFaceTB/SmolLM3-3B, family: smollm, short_form: true}
  granite: {local: ibm-granite/granite-3.3-2b-instruct, family: granite, short_form: true}
