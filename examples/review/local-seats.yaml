seats:
  smollm: {local: HuggingFaceTB/SmolLM3-3B, family: smollm}
  granite: {local: ibm-granite/granite-3.3-2b-instruct, family: granite}
