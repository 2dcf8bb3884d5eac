{# The diagram as a run of Word's own shapes. `emu` and `twips` scale points to Word's units. #}
{% macro colour(value) %}<a:solidFill><a:srgbClr val="{{ value }}"/></a:solidFill>{% endmacro %}
{% macro placed(name, number, x, y, width, height) %}
<w:drawing>
<wp:anchor distT="0" distB="0" distL="0" distR="0" simplePos="0" relativeHeight="{{ number }}"
  behindDoc="0" locked="0" layoutInCell="1" allowOverlap="1">
<wp:simplePos x="0" y="0"/>
<wp:positionH relativeFrom="column"><wp:posOffset>{{ x|emu }}</wp:posOffset></wp:positionH>
<wp:positionV relativeFrom="paragraph"><wp:posOffset>{{ y|emu }}</wp:posOffset></wp:positionV>
<wp:extent cx="{{ width|emu }}" cy="{{ height|emu }}"/>
<wp:effectExtent l="0" t="0" r="0" b="0"/>
<wp:wrapNone/>
<wp:docPr id="{{ number }}" name="{{ name }} {{ number }}"/>
<wp:cNvGraphicFramePr/>
<a:graphic><a:graphicData uri="http://schemas.microsoft.com/office/word/2010/wordprocessingShape">
<wps:wsp>{{ caller() }}</wps:wsp>
</a:graphicData></a:graphic>
</wp:anchor>
</w:drawing>
{% endmacro %}
<w:p xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
  xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"
  xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
  xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape">
{% for box in layout.boxes %}
<w:r>{% call placed("Box", loop.index, box.x, box.y, box.width, box.height) %}
<wps:cNvSpPr/>
<wps:spPr>
<a:xfrm><a:off x="0" y="0"/><a:ext cx="{{ box.width|emu }}" cy="{{ box.height|emu }}"/></a:xfrm>
<a:prstGeom prst="{{ 'roundRect' if box.fill else 'rect' }}"><a:avLst/></a:prstGeom>
{{ colour(box.fill or "FFFFFF") }}
<a:ln w="9525">{% if box.fill %}<a:noFill/>{% else %}{{ colour("000000") }}{% endif %}</a:ln>
</wps:spPr>
<wps:txbx><w:txbxContent>
{% for paragraph in box.paragraphs %}
<w:p>
<w:pPr>
<w:spacing w:before="{{ 0 if loop.first else spacing|twips }}" w:after="0" w:line="{{ leading|twips }}" w:lineRule="exact"/>
<w:ind w:left="{{ paragraph.indent|twips }}"/>
<w:jc w:val="{{ 'center' if box.fill else 'left' }}"/>
</w:pPr>
<w:r>
<w:rPr>{% if box.fill %}<w:b/>{% endif %}<w:sz w:val="{{ half_points }}"/><w:szCs w:val="{{ half_points }}"/></w:rPr>
<w:t>{{ paragraph.text }}</w:t>
</w:r>
</w:p>
{% endfor %}
</w:txbxContent></wps:txbx>
{% set inset = 0 if box.fill else padding|emu %}
<wps:bodyPr vert="{{ 'vert270' if box.upright else 'horz' }}" wrap="square" lIns="{{ inset }}" tIns="0" rIns="{{ inset }}" bIns="0" anchor="ctr"><a:noAutofit/></wps:bodyPr>
{% endcall %}</w:r>
{% endfor %}
{% for (x, y), (to_x, to_y), is_last in segments %}
{% set width, height = (to_x - x)|abs, to_y - y %}
<w:r>{% call placed("Arrow", layout.boxes|length + loop.index, [x, to_x]|min, y, width, height) %}
<wps:cNvCnPr/>
<wps:spPr>
<a:xfrm flipH="{{ (to_x < x)|int }}"><a:off x="0" y="0"/><a:ext cx="{{ width|emu }}" cy="{{ height|emu }}"/></a:xfrm>
<a:prstGeom prst="straightConnector1"><a:avLst/></a:prstGeom>
<a:ln w="9525">{{ colour("000000") }}{% if is_last %}<a:tailEnd type="triangle"/>{% endif %}</a:ln>
</wps:spPr>
<wps:bodyPr/>
{% endcall %}</w:r>
{% endfor %}
</w:p>
