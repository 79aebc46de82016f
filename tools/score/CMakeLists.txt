target_sources(weir_tools PRIVATE card.c card_page.c marks.c scenes.c score.c trials.c)
