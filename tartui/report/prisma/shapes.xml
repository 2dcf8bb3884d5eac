{# The diagram as one group of Word's own shapes. `emu` and `twips` scale points to Word's units. #}
{% macro frame(x, y, width, height, flip="") %}
<a:xfrm {{ flip|safe }}><a:off x="{{ x|emu }}" y="{{ y|emu }}"/><a:ext cx="{{ width|emu }}" cy="{{ height|emu }}"/></a:xfrm>
{% endmacro %}
{% macro colour(value) %}<a:solidFill><a:srgbClr val="{{ value }}"/></a:solidFill>{% endmacro %}
<w:drawing xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
  xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"
  xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
  xmlns:wpg="http://schemas.microsoft.com/office/word/2010/wordprocessingGroup"
  xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape">
<wp:inline distT="0" distB="0" distL="0" distR="0">
<wp:extent cx="{{ layout.width|emu }}" cy="{{ layout.height|emu }}"/>
<wp:effectExtent l="0" t="0" r="0" b="0"/>
<wp:docPr id="1" name="{{ layout.title }}"/>
<wp:cNvGraphicFramePr/>
<a:graphic><a:graphicData uri="http://schemas.microsoft.com/office/word/2010/wordprocessingGroup">
<wpg:wgp>
<wpg:cNvGrpSpPr/>
<wpg:grpSpPr><a:xfrm>
<a:off x="0" y="0"/><a:ext cx="{{ layout.width|emu }}" cy="{{ layout.height|emu }}"/>
<a:chOff x="0" y="0"/><a:chExt cx="{{ layout.width|emu }}" cy="{{ layout.height|emu }}"/>
</a:xfrm></wpg:grpSpPr>
{% for box in layout.boxes %}
<wps:wsp>
<wps:cNvPr id="{{ 1 + loop.index }}" name="Box {{ loop.index }}"/>
<wps:cNvSpPr/>
<wps:spPr>
{{ frame(box.x, box.y, box.width, box.height) }}
<a:prstGeom prst="{{ 'roundRect' if box.fill else 'rect' }}"><a:avLst/></a:prstGeom>
{{ colour(box.fill or "FFFFFF") }}
<a:ln w="9525">{% if box.fill %}<a:noFill/>{% else %}{{ colour("000000") }}{% endif %}</a:ln>
</wps:spPr>
<wps:txbx><w:txbxContent>
{% for paragraph in box.paragraphs %}
<w:p>
<w:pPr>
<w:spacing w:before="0" w:after="0" w:line="{{ leading|twips }}" w:lineRule="exact"/>
<w:ind w:left="{{ paragraph.indent|twips }}"/>
<w:jc w:val="{{ 'center' if box.fill else 'left' }}"/>
</w:pPr>
<w:r>
<w:rPr><w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:cs="Arial"/>{% if box.fill %}<w:b/>{% endif %}<w:color w:val="000000"/><w:sz w:val="{{ half_points }}"/><w:szCs w:val="{{ half_points }}"/></w:rPr>
<w:t>{{ paragraph.text }}</w:t>
</w:r>
</w:p>
{% endfor %}
</w:txbxContent></wps:txbx>
{% set inset = 0 if box.fill else padding|emu %}
<wps:bodyPr vert="{{ 'vert270' if box.upright else 'horz' }}" wrap="square" lIns="{{ inset }}" tIns="0" rIns="{{ inset }}" bIns="0" anchor="ctr"><a:noAutofit/></wps:bodyPr>
</wps:wsp>
{% endfor %}
{% for (x, y), (to_x, to_y), is_last in segments %}
<wps:wsp>
<wps:cNvPr id="{{ 1 + layout.boxes|length + loop.index }}" name="Arrow {{ loop.index }}"/>
<wps:cNvCnPr/>
<wps:spPr>
{{ frame([x, to_x]|min, y, (to_x - x)|abs, to_y - y, 'flipH="1"' if to_x < x else "") }}
<a:prstGeom prst="line"><a:avLst/></a:prstGeom>
<a:ln w="9525">{{ colour("000000") }}{% if is_last %}<a:tailEnd type="triangle"/>{% endif %}</a:ln>
</wps:spPr>
<wps:bodyPr/>
</wps:wsp>
{% endfor %}
</wpg:wgp>
</a:graphicData></a:graphic>
</wp:inline>
</w:drawing>
